import { join } from 'node:path'
import type { PeerConfig } from '#shared/peer'
import type { Binding } from '#shared/tier'
import type { LaunchFacts } from '../contract'

/** A TOML string. JSON's escapes are TOML's too, but TOML also forbids a bare DEL. */
export const quoted = (text: string): string => JSON.stringify(text).replaceAll('\x7f', '\\u007f')

export const flags = (...settings: (string | false | null)[]): string[] =>
  settings.flatMap((setting) => (setting ? ['-c', setting] : []))

/**
 * A rule that allows a command also runs it outside the sandbox, unless that denies some read. So a
 * sweep has a profile that denies one file, in place of the plain read-only sandbox.
 */
export const SWEEP_PROFILE = 'muster-sweep'
export const UNREADABLE_FILE = 'unreadable'

type Approval = { approvalPolicy: string; approvalsReviewer: string } & (
  | { sandbox: string }
  | { permissions: string }
)

/** In the words of `thread/resume`. The reviewer could otherwise be a model, which approves. */
export function approvalOf({ approval, tier }: PeerConfig): Approval {
  const approvalsReviewer = 'user'
  if (tier === 'sweep')
    return { approvalPolicy: 'never', approvalsReviewer, permissions: SWEEP_PROFILE }
  return approval === 'yolo'
    ? { approvalPolicy: 'never', approvalsReviewer, sandbox: 'danger-full-access' }
    : { approvalPolicy: 'on-request', approvalsReviewer, sandbox: 'workspace-write' }
}

/** For the process that runs the tools. A TUI that is attached to a server refuses these. */
export function permissionFlags({ config, dir }: LaunchFacts): string[] {
  const approval = approvalOf(config)
  const unreadable = quoted(join(dir, UNREADABLE_FILE))
  return flags(
    `approval_policy=${quoted(approval.approvalPolicy)}`,
    `approvals_reviewer=${quoted(approval.approvalsReviewer)}`,
    ...('sandbox' in approval
      ? [
          `sandbox_mode=${quoted(approval.sandbox)}`,
          // Also when empty, so that a file in the folder cannot add roots.
          `sandbox_workspace_write.writable_roots=[${config.writableRoots.map(quoted).join(',')}]`,
        ]
      : [
          `default_permissions=${quoted(SWEEP_PROFILE)}`,
          `permissions.${SWEEP_PROFILE}={extends=":read-only",filesystem={${unreadable}="deny"}}`,
        ]),
  )
}

/** Codex waits for a server that is `required`, so its tools are there for the first turn. */
export function mailFlags({ name, argv: [command, ...args] }: LaunchFacts['mailServer']): string[] {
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

export function modelSettings({ model, effort }: Binding): string[] {
  return [
    ...(model ? [`model=${quoted(model)}`] : []),
    ...(effort ? [`model_reasoning_effort=${quoted(effort)}`] : []),
  ]
}

export const modelFlags = (binding: Binding): string[] => flags(...modelSettings(binding))

/** For the server and the TUI alike, since the TUI starts the conversation that follows `/clear`. */
export function commonFlags(config: PeerConfig): string[] {
  const { trust, cwd, delegation, args } = config
  const ours = flags(
    ...modelSettings(config),
    delegation !== 'native' && `agents.enabled=${delegation === 'tiers'}`,
    // For this launch alone. A yes to the dialog would be saved in the user's own configuration.
    trust.folder && `projects={${quoted(cwd)}={trust_level="trusted"}}`,
    'check_for_update_on_startup=false',
    // A message that meets a turn would otherwise cut off its reply or its command.
    'features.instant_interrupt=false',
  )
  return [...ours, ...args]
}
