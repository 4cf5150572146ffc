import type { SetupScript, WorktreeOrder } from '#shared/worktree'

export interface WorktreeDraft {
  on: boolean
  branch: string
  base: string
  /** The digest of the script that the owner has ticked, or `skip` once they have unticked it. */
  setup?: string
}

/** With no branch typed, it has the peer's name. */
export function orderOf(
  { on, branch, base, setup }: WorktreeDraft,
  name: string,
): WorktreeOrder | undefined {
  return on ? { branch: branch.trim() || name, base: base.trim() || undefined, setup } : undefined
}

/** A script that was never accepted is unticked until the owner says otherwise. */
export function runsSetup({ setup }: WorktreeDraft, { accepted, digest }: SetupScript): boolean {
  return setup === digest || (accepted && setup !== 'skip')
}
