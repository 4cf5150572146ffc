import type { PeerConfig } from '#shared/peer'
import type { LaunchContext } from '../contract'

/** A TOML string. JSON's escapes are TOML's too, but TOML also forbids a bare DEL. */
export const quoted = (text: string): string => JSON.stringify(text).replaceAll('\x7f', '\\u007f')

export const flags = (...settings: (string | false | null)[]): string[] =>
  settings.flatMap((setting) => (setting ? ['-c', setting] : []))

/** In the words of `thread/resume`. The reviewer could otherwise be a model, which approves. */
export function approvalOf({ approval }: PeerConfig): {
  approvalPolicy: string
  approvalsReviewer: string
  sandbox: string
} {
  return approval === 'yolo'
    ? { approvalPolicy: 'never', approvalsReviewer: 'user', sandbox: 'danger-full-access' }
    : { approvalPolicy: 'on-request', approvalsReviewer: 'user', sandbox: 'workspace-write' }
}

/** For the process that runs the tools. A TUI that is attached to a server refuses these. */
export function permissionFlags(config: PeerConfig): string[] {
  const { approvalPolicy, approvalsReviewer, sandbox } = approvalOf(config)
  return flags(
    `approval_policy=${quoted(approvalPolicy)}`,
    `approvals_reviewer=${quoted(approvalsReviewer)}`,
    `sandbox_mode=${quoted(sandbox)}`,
    // Also when empty, so that a file in the folder cannot add roots.
    `sandbox_workspace_write.writable_roots=[${config.writableRoots.map(quoted).join(',')}]`,
  )
}

/** Codex waits for a server that is `required`, so its tools are there for the first turn. */
export function mailFlags({
  name,
  argv: [command, ...args],
}: LaunchContext['mailServer']): string[] {
  if (!command) return []
  const settings = [
    `command=${quoted(command)}`,
    `args=[${args.map(quoted).join(',')}]`,
    'enabled=true',
    'required=true',
    'default_tools_approval_mode="approve"',
  ]
  return flags(`mcp_servers.${name}={${settings.join(',')}}`)
}

/** For the server and the TUI alike, since the TUI starts the conversation that follows `/clear`. */
export function commonFlags({ model, effort, trust, cwd, args }: PeerConfig): string[] {
  const ours = flags(
    model && `model=${quoted(model)}`,
    effort && `model_reasoning_effort=${quoted(effort)}`,
    // For this launch alone. A yes to the dialog would be saved in the user's own configuration.
    trust.folder && `projects={${quoted(cwd)}={trust_level="trusted"}}`,
    'check_for_update_on_startup=false',
    // A message that meets a turn would otherwise cut off its reply or its command.
    'features.instant_interrupt=false',
  )
  return [...ours, ...args]
}
