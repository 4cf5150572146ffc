import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { shellLine } from '#shared/shell'
import type { LaunchFacts, LaunchPrompt } from '../contract'
import { sha256 } from '../sha256'
import type { CodexHook } from './hooks'
import { flags, quoted } from './overrides'
import hookScript from './prompt-hook.sh?raw'

/**
 * Takes the place of Codex's own prompt. A conversation keeps its first base instructions for good,
 * so the peer's prompt, which changes, is never put there.
 */
export const BARE_BASE = 'Your instructions are in the peer_prompt developer messages, if any.'

const WHOLE =
  'This is your system prompt. It supersedes every earlier peer_prompt, none of which applies any more.'
const UPDATE =
  'This supersedes the opening block and the known peers of your system prompt; if it lists no peers, there are none. The rest still applies.'

const HOOK_SECONDS = 60
const SCRIPT_FILE = 'prompt-hook.sh'
const BASE_FILE = 'base-instructions.txt'

const revisionOf = ({ essence, text }: LaunchPrompt): string[] =>
  [essence, text].map((part) => sha256(part).slice(0, 16))

/**
 * Gives each conversation the prompt. `developer_instructions` would not do: it has no file form,
 * displaces the user's own, and is ignored on resume.
 */
export function promptHook({ dir, prompt }: LaunchFacts): CodexHook {
  const command = shellLine(['/bin/sh', join(dir, SCRIPT_FILE), dir, ...revisionOf(prompt)])
  return { event: 'SessionStart', matcher: '', command, seconds: HOOK_SECONDS, whole: true }
}

export function baseFlags({ config, dir }: LaunchFacts): string[] {
  const base = quoted(join(dir, BASE_FILE))
  return flags(config.promptMode === 'replace' && `model_instructions_file=${base}`)
}

export async function writePrompt({ dir, prompt }: LaunchFacts): Promise<void> {
  const message = (lead: string, text: string): string =>
    `<peer_prompt revision=${revisionOf(prompt).join('.')}>\n${lead}\n\n${text}</peer_prompt>`
  await Promise.all([
    writeFile(join(dir, SCRIPT_FILE), hookScript),
    writeFile(join(dir, BASE_FILE), BARE_BASE),
    writeFile(join(dir, 'prompt-whole.txt'), message(WHOLE, prompt.text)),
    writeFile(join(dir, 'prompt-update.txt'), message(UPDATE, prompt.generated)),
  ])
}
