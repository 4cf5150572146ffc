import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { shellLine } from '#shared/shell'
import type { Conversation, LaunchContext, LaunchFacts, Program } from '../contract'
import { libraryHooks, writeLibraryHooks } from '../library-hooks'
import { globalExcludes } from './global-instructions'
import hookScript from './hook.sh?raw'
import { HOOK_EVENTS, toolFlags } from './setup'
import { ANSWER_REWRITES, ASKS_DIR, EVENTS_DIR, TYPED_DIR } from './spool'
import { statusLine } from './status-line'

/** Claude gives a hook ten minutes unless told otherwise. This is 23 days, just inside a JS timer. */
const ASK_TIMEOUT_SECONDS = 2_000_000

const SETTINGS_FILE = 'settings.json'
const SERVERS_FILE = 'mcp.json'
const PROMPT_FLAGS = { append: '--append-system-prompt-file', replace: '--system-prompt-file' }

/** Writes the launch's hook and settings, and gives Claude's command line. */
export async function planLaunch(launch: LaunchContext): Promise<Program> {
  const { dir } = launch
  await Promise.all([
    writeFile(join(dir, SERVERS_FILE), JSON.stringify(servers(launch)), { mode: 0o600 }),
    writeFile(join(dir, SETTINGS_FILE), JSON.stringify(settings(launch))),
    writeFile(join(dir, 'hook.sh'), hookScript),
    writeFile(join(dir, 'credential'), `Authorization: Bearer ${launch.hooks.token}\n`, {
      mode: 0o600,
    }),
    writeLibraryHooks(launch, HOOK_EVENTS),
    ...[EVENTS_DIR, ASKS_DIR, TYPED_DIR].map((name) => mkdir(join(dir, name))),
  ])
  return program(launch, randomUUID())
}

export function previewLaunch(launch: LaunchFacts): Program {
  return program(launch, '<session>')
}

function program(launch: LaunchFacts, newSession: string): Program {
  const { config, conversation, dir } = launch
  const option = (flag: string, value: string | null): string[] => (value ? [flag, value] : [])
  return {
    argv: [
      launch.executable,
      ...(conversation ? sessionFlags(conversation) : ['--session-id', newSession]),
      ...option('--model', config.model),
      ...option('--effort', config.effort),
      // These take every word up to the next flag, so one of ours must follow them.
      ...['--mcp-config', join(dir, SERVERS_FILE)],
      ...toolFlags(config),
      // With no flag the mode is auto, which asks for very little.
      ...(config.approval === 'yolo'
        ? ['--dangerously-skip-permissions']
        : ['--permission-mode', 'manual']),
      ...(config.promptMode === 'none'
        ? []
        : [PROMPT_FLAGS[config.promptMode], launch.prompt.file]),
      // A resumed conversation would otherwise keep the prompt that it began with.
      ...['--system-prompt-snapshot', 'off'],
      ...['--settings', join(dir, SETTINGS_FILE)],
      ...config.args,
    ],
    env: {
      // One Left arrow would otherwise fork the conversation into a daemon that all peers share.
      CLAUDE_CODE_DISABLE_AGENT_VIEW: '1',
      // An `@path` in a message would otherwise hand the model that file, unasked.
      CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
      // The user's own would outrank the flag.
      ...(config.effort &&
        launch.env.CLAUDE_CODE_EFFORT_LEVEL && { CLAUDE_CODE_EFFORT_LEVEL: config.effort }),
    },
  }
}

/** Claude writes a transcript at the first prompt, and can resume nothing before that. */
function sessionFlags({ id, used, transcript }: Conversation): string[] {
  const written = transcript !== null && existsSync(transcript)
  return [used || written ? '--resume' : '--session-id', id]
}

function servers({ mailServer }: LaunchContext): object {
  const [command, ...args] = mailServer.argv
  // Without `alwaysLoad` the model would have to search for the tools first.
  return { mcpServers: command ? { [mailServer.name]: { command, args, alwaysLoad: true } } : {} }
}

/** A rule's path is a gitignore pattern, and absolute only after two slashes. */
function readRule(folder: string): string {
  return `Read(/${folder.replace(/[\\*?[\]()]/g, '\\$&')}/**)`
}

function settings(launch: LaunchContext): object {
  const { config, dir, env, hooks, mailServer, attachments, require } = launch
  const script = (...args: string[]): string =>
    shellLine(['/bin/sh', join(dir, 'hook.sh'), dir, ...args])
  const hook = (...args: string[]): object => {
    const command = `exec ${script(...args)}`
    const timeout = args[0] === 'ask' ? ASK_TIMEOUT_SECONDS : undefined
    return { hooks: [{ type: 'command', command, timeout }] }
  }
  const mailTool = `mcp__${mailServer.name}__[a-z]+(_[a-z]+)*$`
  const byEvent: Record<string, object[]> = {
    SessionStart: [hook('event')],
    UserPromptSubmit: [hook('event')],
    Stop: [hook('event')],
    StopFailure: [hook('event')],
    // No other tool has a hook, since each one holds Claude up. Their transcript tells as much.
    PostToolUse: [{ matcher: ANSWER_REWRITES.join('|'), ...hook('event') }],
    PermissionRequest: [
      // Plan mode and `ask` rules outrank the rule that allows these.
      { matcher: `^${mailTool}`, ...hook('allow') },
      { matcher: `^(?!${mailTool})`, ...hook('ask', require('curl'), hooks.socket, hooks.url) },
    ],
  }
  for (const { event, matcher, command } of libraryHooks(launch, HOOK_EVENTS))
    byEvent[event] = [...(byEvent[event] ?? []), { matcher, hooks: [{ type: 'command', command }] }]
  const excludes = globalExcludes(config, env)
  return {
    // A project's own settings could otherwise switch these hooks off without a word.
    disableAllHooks: false,
    tui: config.display === 'inline' ? 'default' : 'fullscreen',
    // The owner chose yolo already, and accepting the warning would write to their own settings.
    ...(config.approval === 'yolo' ? { skipDangerousModePermissionPrompt: true } : {}),
    // Muster continues the peer at the reset. Claude's own wait would keep mail out until then.
    autoContinueAtUsageLimit: false,
    statusLine: statusLine(script('status'), config.cwd, env),
    permissions: { allow: [`mcp__${mailServer.name}`, readRule(attachments)] },
    ...(excludes.length > 0 && { claudeMdExcludes: excludes }),
    hooks: byEvent,
  }
}
