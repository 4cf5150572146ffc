import { sha256 } from '../sha256'
import { flags, quoted } from './overrides'

/** Codex drops a matcher from these, before it hashes the definition. */
const UNMATCHED = ['UserPromptSubmit', 'PreModelRequest', 'PostModelRequest', 'Stop', 'Interrupt']

export const HOOK_EVENTS = [
  ...UNMATCHED,
  'SessionStart',
  'SessionEnd',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
]

/** Codex cuts these to three seconds, and hashes that. */
const HURRIED = ['SessionEnd', 'Interrupt']

export interface CodexHook {
  event: string
  matcher: string
  command: string
  seconds: number
  /** All that it prints reaches the model. Otherwise a long text is moved to a file. */
  whole?: boolean
}

const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase()

/** How Codex names the hook at this place among an event's. */
export function hookKey(event: string, place: number): string {
  return `/<session-flags>/config.toml:${snakeCase(event)}:${place}:0`
}

/** Codex runs a hook only if it is told the hash of its definition: JSON with the keys in order. */
function define({ event, command, seconds, whole, ...hook }: CodexHook): [string, string] {
  const matcher = UNMATCHED.includes(event) ? '' : hook.matcher
  const handler = {
    ...(whole && { additionalContextLimit: 0 }),
    async: false,
    command,
    timeout: HURRIED.includes(event) ? 3 : seconds,
    type: 'command',
  }
  const fields = Object.entries(handler).map(
    ([key, value]) => `${key}=${typeof value === 'string' ? quoted(value) : value}`,
  )
  const group = { event_name: snakeCase(event), hooks: [handler], ...(matcher && { matcher }) }
  return [
    `{${matcher && `matcher=${quoted(matcher)},`}hooks=[{${fields.join(',')}}]}`,
    `sha256:${sha256(JSON.stringify(group))}`,
  ]
}

/** Installs and trusts these hooks for one launch, beside the user's own. */
export function hookFlags(hooks: CodexHook[]): string[] {
  const events = [...new Set(hooks.map(({ event }) => event))].map((event) => {
    const defined = hooks.filter((hook) => hook.event === event).map(define)
    return {
      setting: `hooks.${event}=[${defined.map(([group]) => group).join(',')}]`,
      trust: defined.map(
        ([, hash], place) =>
          `${quoted(hookKey(event, place))}={enabled=true,trusted_hash=${quoted(hash)}}`,
      ),
    }
  })
  return flags(
    ...events.map(({ setting }) => setting),
    hooks.length > 0 && `hooks.state={${events.flatMap(({ trust }) => trust).join(',')}}`,
  )
}
