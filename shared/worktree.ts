import { z } from 'zod'
import { listOf } from './wording'
import { FlagValue } from './words'

/** A linked worktree that Muster has made. */
export const Worktree = z.object({
  path: z.string(),
  /** The main checkout. */
  repository: z.string(),
  branch: z.string(),
  /** What the branch was begun from, and its changes are compared with. */
  base: z.string(),
})
export type Worktree = z.infer<typeof Worktree>

export const WorktreeOrder = z.object({
  branch: FlagValue,
  /** By default, the branch of the main checkout. */
  base: FlagValue.optional(),
  /** `skip`, or the digest of the set-up script that the owner has read and accepts. */
  setup: z.string().max(64).optional(),
})
export type WorktreeOrder = z.infer<typeof WorktreeOrder>

export const SetupScript = z.object({
  file: z.string(),
  text: z.string(),
  digest: z.string(),
  accepted: z.boolean(),
})
export type SetupScript = z.infer<typeof SetupScript>

export const WorktreePlan = Worktree.extend({
  /** The peer's folder in it. */
  cwd: z.string(),
  /** What is there already, and is used. */
  existing: z.enum(['branch', 'worktree']).nullable(),
  /** The files that are copied from the main checkout. */
  included: z.array(z.string()),
  setup: SetupScript.nullable(),
})
export type WorktreePlan = z.infer<typeof WorktreePlan>

/** The work in one working tree. */
export const Changes = z.object({
  root: z.string(),
  branch: z.string().nullable(),
  /** Null before the first commit. */
  head: z.string().nullable(),
  /** What the diff is against, in words. */
  base: z.string(),
  diff: z.string(),
  /** Differs with the diff, the branch and its commit. */
  revision: z.string(),
  uncommitted: z.array(z.string()),
  /** The branch that it would be merged into, and how many commits that lacks. */
  target: z.string().nullable(),
  ahead: z.number(),
  remote: z.string().nullable(),
  hasGh: z.boolean(),
})
export type Changes = z.infer<typeof Changes>

/** Files that another live peer, by its name, has changed too. */
export const Overlap = z.object({ peer: z.string(), files: z.array(z.string()) })
export type Overlap = z.infer<typeof Overlap>

export function describeWorktree(plan: WorktreePlan): [string, string][] {
  const { path, branch, base, existing, included } = plan
  const rows: [string, string][] = [
    ['Worktree', existing === 'worktree' ? `${path}, which exists` : path],
    ['Branch', existing ? `${branch}, as it is` : `${branch}, new from ${base}`],
    ['Copied', listOf(included)],
  ]
  return rows.filter(([, words]) => words !== '')
}
