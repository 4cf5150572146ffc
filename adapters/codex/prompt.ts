import { createHash } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { shellLine } from '#shared/shell'
import type { LaunchContext } from '../contract'
import type { Channel } from './channel'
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

const HOOK_KEY = '/<session-flags>/config.toml:session_start:0:0'
const HOOK_SECONDS = 60

const HookList = z.object({
  data: z.array(z.object({ hooks: z.array(z.looseObject({ key: z.string() })) })),
})

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex')

/**
 * Writes the hook that gives each conversation the prompt, and returns the flags that install it.
 * `developer_instructions` would not do: it has no file form, displaces the user's own, and is
 * ignored on resume.
 */
export async function preparePrompt({
  config,
  dir,
  prompt,
}: Pick<LaunchContext, 'config' | 'dir' | 'prompt'>): Promise<string[]> {
  const revision = [prompt.essence, prompt.text].map((text) => sha256(text).slice(0, 16))
  const message = (lead: string, text: string): string =>
    `<peer_prompt revision=${revision.join('.')}>\n${lead}\n\n${text}</peer_prompt>`
  const [script, base] = [join(dir, 'prompt-hook.sh'), join(dir, 'base-instructions.txt')]
  await Promise.all([
    writeFile(script, hookScript),
    writeFile(base, BARE_BASE),
    writeFile(join(dir, 'prompt-whole.txt'), message(WHOLE, prompt.text)),
    writeFile(join(dir, 'prompt-update.txt'), message(UPDATE, prompt.generated)),
  ])
  return [
    ...hookFlags(shellLine(['/bin/sh', script, dir, ...revision])),
    ...flags(config.promptMode === 'replace' && `model_instructions_file=${quoted(base)}`),
  ]
}

/** Codex runs a hook only if it is told the hash of its definition: JSON with the keys in order. */
function hookFlags(command: string): string[] {
  // With any other limit, a long text is moved to a file and the model gets a preview.
  const hook = {
    additionalContextLimit: 0,
    async: false,
    command,
    timeout: HOOK_SECONDS,
    type: 'command',
  }
  const hash = `sha256:${sha256(JSON.stringify({ event_name: 'session_start', hooks: [hook] }))}`
  const fields = Object.entries(hook).map(
    ([key, value]) => `${key}=${typeof value === 'string' ? quoted(value) : value}`,
  )
  return flags(
    `hooks.SessionStart=[{hooks=[{${fields.join(',')}}]}]`,
    `hooks.state={${quoted(HOOK_KEY)}={enabled=true,trusted_hash=${quoted(hash)}}}`,
  )
}

/** Why Codex would run without the prompt, or null. It skips a hook without a word. */
export async function promptObstacle(channel: Channel, cwd: string): Promise<string | null> {
  const { data } = await channel.read('hooks/list', { cwds: [cwd] }, HookList)
  const hook = data.flatMap(({ hooks }) => hooks).find(({ key }) => key === HOOK_KEY)
  if (!hook?.enabled) {
    return "Codex gets its prompt through a hook, and its configuration turns hooks off. Allow them there, or add `-c features.hooks=true` to the peer's arguments."
  }
  return hook.trustStatus === 'trusted'
    ? null
    : 'This Codex does not trust the hook that gives it its prompt. Use the version that `muster doctor` names.'
}
