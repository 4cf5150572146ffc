import { Refusal } from '#shared/refusal'
import { listOf } from '#shared/wording'
import { lastWords } from '../processes/bounded'
import { Git } from './git'

/**
 * Merges a branch, as of its commit `theirs`, into another, and gives that one's new commit. The
 * merge is made in memory, so a conflict touches no file, index or branch.
 */
export async function mergeInto(
  git: Git,
  branch: string,
  theirs: string,
  target: string,
): Promise<string> {
  const ref = `refs/heads/${target}`
  const ours = await git.commitOf(ref)
  if (!ours) throw new Refusal('not-found', `There is no local branch ${target}. Make it first.`)
  if (await git.holds(ours, theirs))
    throw new Refusal('conflict', `${target} has all of ${branch} already.`)
  const merged = (await git.holds(theirs, ours))
    ? theirs
    : await mergeCommit(git, branch, target, [ours, theirs])
  const checkout = (await git.checkouts()).find((one) => one.branch === target)
  const what = `move ${target}, which stays as it was`
  if (checkout) {
    // It refuses if that would overwrite any work there.
    const there = await Git.asOwner(checkout.path, git.env)
    await there.must(what, 'merge', '--ff-only', '--no-autostash', '--no-overwrite-ignore', merged)
  } else {
    // Unlike `update-ref`, it refuses a branch that is being rebased. It too only goes forward.
    await git.must(
      what,
      'fetch',
      '--no-write-fetch-head',
      '--no-tags',
      '--no-recurse-submodules',
      '.',
      `${merged}:${ref}`,
    )
  }
  return merged
}

async function mergeCommit(
  git: Git,
  branch: string,
  target: string,
  parents: string[],
): Promise<string> {
  const ran = await git.run(
    'merge-tree',
    '--write-tree',
    '--name-only',
    '--no-messages',
    '-z',
    ...parents,
  )
  const [tree = '', ...conflicts] = ran.stdout.split('\0').filter(Boolean)
  if (ran.exit === 1 && tree) {
    throw new Refusal(
      'conflict',
      `${branch} conflicts with ${target} in ${listOf(conflicts)}. Both are as they were. Have the peer merge ${target} and resolve that.`,
    )
  }
  if (ran.exit === 129) throw new Refusal('failed', 'This merge needs git 2.38 or later.')
  if (ran.exit !== 0) throw new Refusal('failed', `Cannot merge: ${lastWords(ran)}`)
  const signs = (await git.ask('config', '--type=bool', 'commit.gpgSign')) === 'true'
  const flags = [...parents.flatMap((parent) => ['-p', parent]), ...(signs ? ['-S'] : [])]
  const message = `Merge branch '${branch}' into ${target}`
  return (
    await git.must('make the merge commit', 'commit-tree', ...flags, '-m', message, tree)
  ).trim()
}
