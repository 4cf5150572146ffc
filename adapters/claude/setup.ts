import type { PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { refusedArgument } from '../command-line'
import { subagentsOf } from '../subagents'

export const HOOK_EVENTS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'Notification',
  'Stop',
  'StopFailure',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolUseFailure',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
]

export const READING_TOOLS = ['Read', 'Glob', 'Grep']
const DELEGATING_TOOLS = ['Agent', 'Workflow']
const ADDS_TOOLS = /^--(mcp-config|chrome|ide|plugin-.*|brief)(=|$)/

/** They are one argument, and Linux takes none of 128 KB. */
const MAX_AGENTS_BYTES = 120 * 1024

function agentsJson(config: PeerConfig): string | null {
  const agents = subagentsOf(config).map(({ name, model, effort, readOnly, ...texts }) => [
    name,
    {
      ...texts,
      ...(model && { model }),
      ...(effort && { effort }),
      ...(readOnly && { tools: READING_TOOLS }),
    },
  ])
  return agents.length > 0 ? JSON.stringify(Object.fromEntries(agents)) : null
}

/** The last of them may take every word up to the next flag. */
export function toolFlags(config: PeerConfig): string[] {
  const agents = agentsJson(config)
  const denied = [
    ...config.disallowedTools,
    ...(config.delegation === 'off' ? DELEGATING_TOOLS : []),
  ]
  return [
    ...(config.tier === 'sweep' ? ['--strict-mcp-config', '--tools', READING_TOOLS.join(',')] : []),
    ...(agents ? ['--agents', agents] : []),
    ...(denied.length > 0 ? ['--disallowedTools', denied.join(',')] : []),
  ]
}

export function checkSetup(config: PeerConfig): void {
  const [flag] = config.args.find((argument) => ADDS_TOOLS.test(argument))?.split('=') ?? []
  if (flag && config.tier === 'sweep') throw refusedArgument(flag, 'would give a sweep more tools')
  if (Buffer.byteLength(agentsJson(config) ?? '') > MAX_AGENTS_BYTES)
    throw new Refusal('invalid', 'Claude Code takes 120 KB of subagents at most. Leave some out.')
}
