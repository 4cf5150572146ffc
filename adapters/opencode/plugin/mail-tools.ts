import type { Config, Permissions } from './gating'

/** Named one by one, since a wildcard would cover the tools of a server called `muster_x` too. */
const TOOLS = [
  'send_to_peer',
  'list_peers',
  'read_mail',
  'control_peer',
  'request_review',
  'schedule_message',
  'list_schedules',
  'cancel_schedule',
  'run_job',
  'desk_*',
]

/**
 * Lets every agent call the mail tools unasked, whatever a wildcard of the user's says. A denial
 * that is aimed at this server stays.
 */
export function allowMail(config: Config, server: string): void {
  const others = Object.keys(config.mcp ?? {}).filter((name) => name !== server)
  // `muster_list` with a tool `peers` would get the same name, and so the same pass.
  const tools = TOOLS.map((tool) => prefixOf(server) + tool).filter(
    (tool) => !others.some((other) => tool.startsWith(prefixOf(other))),
  )
  const global = config.permission ?? {}
  const allowing = (permissions: Permissions): Permissions => {
    const denied = (tool: string): boolean =>
      [global, permissions].some((layer) => (layer[tool] ?? layer[`${server}_*`]) === 'deny')
    const allowed = tools.filter((tool) => !denied(tool))
    return Object.fromEntries([
      ...Object.entries(permissions).filter(([key]) => !allowed.includes(key)),
      ...allowed.map((tool) => [tool, 'allow']),
    ])
  }
  for (const agent of Object.values(config.agent ?? {})) {
    agent.permission = allowing(agent.permission ?? {})
  }
  config.permission = allowing(global)
}

/** How the names of a server's tools begin. */
function prefixOf(server: string): string {
  return `${server.replace(/[^\w-]/g, '_')}_`
}
