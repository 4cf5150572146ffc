import type { Task } from '#shared/desk/records'
import { OWNER } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { listOf } from '#shared/wording'
import { baseOf, type Change, changeBetween, changeIn } from '../git/change'
import type { Git } from '../git/git'
import type { Office } from './office'
import type { Records } from './records'

/** Where a task's work is. */
export function worktreeOf(records: Records, { ref, assignee, project }: Task): string {
  if (assignee === OWNER) return records.project(project).repository
  const seat = assignee ? records.seat(assignee) : null
  if (seat?.retired) throw new Refusal('conflict', `${assignee} is retired, and has no worktree.`)
  if (seat?.worktree) return seat.worktree
  throw new Refusal('conflict', `${ref} has no assignee with a worktree.`)
}

/** Refuses a worktree that holds more than its commit. `cause` begins the refusal. */
export async function cleanCommit(
  { worktrees }: Office,
  folder: string,
  cause = 'A final review is of a clean commit',
): Promise<string> {
  const { git } = await worktrees.open(folder)
  const files = await git.uncommitted()
  const commit = await git.commitOf('HEAD')
  if (commit && files.length === 0) return commit
  throw new Refusal(
    'conflict',
    `${cause}, and in ${folder} these are not committed: ${listOf(files)}.`,
  )
}

/**
 * Where the branch left its base leaves out what others have done since. Once some of the work is
 * merged it leaves out that too, so the commit at which the task was started is taken.
 */
async function originOf(
  { worktrees }: Office,
  records: Records,
  task: Task,
): Promise<{ git: Git; words: string; commit: string }> {
  const { git, base } = await worktrees.open(worktreeOf(records, task))
  const [words, commit] = await baseOf(git, base)
  const start = task.baseCommit && (await git.commitOf(task.baseCommit))
  const reviewed = records.attempts(task.ref).attempts.map((attempt) => attempt.commit)
  for (const tip of new Set(['HEAD', ...reviewed]))
    if (start && (await git.holds(commit, tip)))
      return { git, words: atStart(start), commit: start }
  return { git, words, commit }
}

const atStart = (commit: string): string => `the task's start (${commit.slice(0, 7)})`

/** The ends of a task's change as they are now. Null if it has no worktree that git can read. */
export async function spanOf(
  office: Office,
  records: Records,
  task: Task,
): Promise<{ from: string; to: string | null } | null> {
  const origin = await originOf(office, records, task).catch(() => null)
  return origin && { from: origin.commit, to: await origin.git.commitOf('HEAD') }
}

/** That of a task that is done outlasts its worktree. */
export async function changeOf(office: Office, records: Records, task: Task): Promise<Change> {
  const { state, baseCommit, doneCommit, project } = task
  if (state === 'done' && baseCommit && doneCommit) {
    const { git } = await office.worktrees.open(records.project(project).repository)
    const diff = await changeBetween(git, baseCommit, doneCommit)
    return { root: git.root, base: atStart(baseCommit), diff }
  }
  const { git, words, commit } = await originOf(office, records, task)
  const unborn = (await git.commitOf(commit)) === null
  return { ...(await changeIn(git, unborn ? undefined : commit)), base: words }
}
