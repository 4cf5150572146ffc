import { createHash } from 'node:crypto'
import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { type Changes, listOf } from '#shared/worktree'
import { loginEnvironment } from '../environment/login'
import { findProgram } from '../environment/programs'
import { changeIn } from '../git/change'
import { Git } from '../git/git'
import { mergeInto } from '../git/merge'
import { lastWords, runBounded } from '../processes/bounded'
import type { Worktrees } from './worktrees'

const GH = { maxBytes: 64 * 1024, limitMs: 120_000 }

/** What the owner acts on: a folder, and the revision of its changes that they saw, if any. */
export interface Subject {
  cwd: string
  revision?: string | undefined
}

/** Shows the work in a folder, and takes it onward as the owner orders. */
export class Delivery {
  readonly #worktrees: Worktrees
  /** Two of these in one repository would fail at git's locks. */
  readonly #turns = new Map<string, Serial>()

  constructor(worktrees: Worktrees) {
    this.#worktrees = worktrees
  }

  async changes(cwd: string): Promise<Changes> {
    const { git, base: begun } = await this.#worktrees.open(cwd)
    const [branch, head] = [await git.branch(), await git.commitOf('HEAD')]
    const { base, diff } = await changeIn(git, begun)
    const target = await targetOf(git, branch, begun)
    const ahead = target && (await git.ask('rev-list', '--count', `refs/heads/${target}..HEAD`))
    return {
      ...{ root: git.root, branch, base, target, diff, ahead: Number(ahead) },
      revision: createHash('sha256').update(`${branch}\n${head}\n${diff}`).digest('hex'),
      uncommitted: await git.uncommitted(),
      remote: await remoteOf(git, branch),
      hasGh: findProgram('gh', git.env) !== null,
    }
  }

  commit(subject: Subject, message: string): Promise<string> {
    return this.#act(subject, async (git, { uncommitted }) => {
      if (uncommitted.length === 0) throw new Refusal('conflict', 'There is nothing to commit.')
      // Adding them would mark them as resolved.
      const unresolved = await git.paths(
        'read the status',
        'diff',
        '-z',
        '--name-only',
        '--diff-filter=U',
      )
      if (unresolved.length > 0)
        throw new Refusal('conflict', `A conflict in ${listOf(unresolved)} is not resolved yet.`)
      await git.must('add the files', 'add', '--all')
      await git.must('commit', 'commit', '--message', message)
      return (await git.commitOf('HEAD')) ?? ''
    })
  }

  merge(subject: Subject, into: string | undefined): Promise<{ commit: string; into: string }> {
    return this.#act(subject, async (git, changes) => {
      const target = into ?? changes.target
      if (!target) throw new Refusal('invalid', 'It has no branch to be merged into. Name one.')
      return { commit: await mergeInto(git, committedBranch(changes), target), into: target }
    })
  }

  push(subject: Subject): Promise<{ remote: string; branch: string }> {
    return this.#act(subject, push)
  }

  /** Pushes first. With no title, `gh` takes it from the commits. */
  openPullRequest(subject: Subject, title: string | undefined, body = ''): Promise<string> {
    return this.#act(subject, async (git, changes) => {
      const gh = findProgram('gh', git.env)
      if (!gh)
        throw new Refusal(
          'not-found',
          "A pull request needs gh, GitHub's command line. Install it.",
        )
      if (!changes.target) throw new Refusal('invalid', 'A pull request needs a branch of its own.')
      const { branch } = await push(git, changes)
      const words = title ? [`--title=${title}`, '--body-file=-'] : ['--fill']
      const argv = [gh, 'pr', 'create', `--head=${branch}`, `--base=${changes.target}`, ...words]
      const env = { ...git.env, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' }
      const ran = await runBounded({ argv, cwd: git.root, env, input: body, ...GH })
      if (ran.exit === 0) return ran.stdout.trim().split('\n').at(-1) ?? ''
      const said = ran.stderr.replace(/\s+/g, ' ').trim().slice(-500) || lastWords(ran)
      throw new Refusal(
        'failed',
        `${branch} is pushed, but gh opens no pull request: ${said || 'it does not answer'}`,
      )
    })
  }

  async #act<T>(
    { cwd, revision }: Subject,
    job: (git: Git, changes: Changes) => Promise<T>,
  ): Promise<T> {
    const git = await Git.asOwner(cwd, (await loginEnvironment()).env)
    const repository = (await git.checkouts())[0]?.path ?? git.root
    const turns = this.#turns.get(repository) ?? new Serial()
    this.#turns.set(repository, turns)
    return turns.run(async () => {
      const changes = await this.changes(cwd)
      if (revision !== undefined && revision !== changes.revision)
        throw new Refusal('conflict', 'The work has changed since you saw it. Look again.')
      return job(git, changes)
    })
  }
}

/** The local branch that this one is for. */
async function targetOf(git: Git, branch: string | null, base?: string): Promise<string | null> {
  const remoteHead = await git.ask('symbolic-ref', '--short', 'refs/remotes/origin/HEAD')
  const names = [
    base,
    base?.replace(/^[^/]+\//, ''),
    remoteHead?.replace(/^origin\//, ''),
    'main',
    'master',
  ]
  for (const name of names)
    if (name && (await git.commitOf(`refs/heads/${name}`))) return name === branch ? null : name
  return null
}

async function remoteOf(git: Git, branch: string | null): Promise<string | null> {
  const remotes = (await git.ask('remote'))?.split('\n').filter(Boolean) ?? []
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`]
  for (const key of remotes.length > 1 ? keys : []) {
    const chosen = await git.ask('config', key)
    if (chosen && remotes.includes(chosen)) return chosen
  }
  return remotes.find((name) => name === 'origin') ?? remotes[0] ?? null
}

/** The diff that the owner saw is all that goes onward, and no less. */
function committedBranch({ branch, uncommitted }: Changes): string {
  if (!branch) throw new Refusal('conflict', 'It is on no branch. Switch it to one first.')
  if (uncommitted.length === 0) return branch
  throw new Refusal(
    'conflict',
    `The changes to ${listOf(uncommitted)} are not committed. Commit them first.`,
  )
}

async function push(git: Git, changes: Changes): Promise<{ remote: string; branch: string }> {
  const [branch, { remote }] = [committedBranch(changes), changes]
  if (!remote) throw new Refusal('not-found', 'The repository has no remote to push to.')
  const ref = `refs/heads/${branch}`
  await git.must(`push ${branch}`, 'push', '--set-upstream', '--', remote, `${ref}:${ref}`)
  return { remote, branch }
}
