import { sha256 } from '#adapters/sha256'
import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { listOf } from '#shared/wording'
import type { Changes } from '#shared/worktree'
import { loginEnvironment } from '../environment/login'
import { findProgram } from '../environment/programs'
import { changeIn } from '../git/change'
import { Git } from '../git/git'
import { mergeInto } from '../git/merge'
import { lastWords, runBounded } from '../processes/bounded'
import type { Worktrees } from './worktrees'

const GH = { maxBytes: 64 * 1024, limitMs: 120_000 }

type Standing = Omit<Changes, 'base' | 'diff' | 'revision'>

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
    const standing = await this.#standing(git)
    const { base, diff } = await changeIn(git, begun)
    const revision = sha256(`${standing.branch}\n${standing.head}\n${diff}`)
    return { ...standing, base, diff, revision }
  }

  commit(subject: Subject, message: string): Promise<string> {
    return this.#act(subject, async (git, { uncommitted }) => {
      if (uncommitted.length === 0) throw new Refusal('conflict', 'There is nothing to commit.')
      // The diff shows nothing of one, and git would commit only a pointer to it.
      const nested = uncommitted.filter((path) => path.endsWith('/'))
      if (nested.length > 0)
        throw new Refusal(
          'conflict',
          `${listOf(nested)} is a repository of its own. Ignore it, or move it.`,
        )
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
      await git.must('add the files', 'add', '--all', '--sparse')
      await git.must('commit', 'commit', '--message', message)
      return (await git.commitOf('HEAD')) ?? ''
    })
  }

  merge(subject: Subject, into: string | undefined): Promise<{ commit: string; into: string }> {
    return this.#act(subject, async (git, changes) => {
      const target = into ?? changes.target
      if (!target) throw new Refusal('invalid', 'It has no branch to be merged into. Name one.')
      const [branch, head] = committed(changes)
      return { commit: await mergeInto(git, branch, head, target), into: target }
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
    job: (git: Git, standing: Standing) => Promise<T>,
  ): Promise<T> {
    const git = await Git.asOwner(cwd, (await loginEnvironment()).env)
    const repository = (await git.checkouts())[0]?.path ?? git.root
    const turns = this.#turns.get(repository) ?? new Serial()
    this.#turns.set(repository, turns)
    return turns.run(async () => {
      if (revision === undefined)
        return job(git, await this.#standing((await this.#worktrees.open(cwd)).git))
      const changes = await this.changes(cwd)
      if (revision === changes.revision) return job(git, changes)
      throw new Refusal('conflict', 'The work has changed since you saw it. Look again.')
    })
  }

  async #standing(git: Git): Promise<Standing> {
    const branch = await git.branch()
    const head = await git.commitOf('HEAD')
    const base = this.#worktrees.register.at(git.root)?.base ?? (await trunkOf(git))
    const name = base && (await branchNamed(git, base))
    const target = name === branch ? null : name
    const ahead = target && (await git.ask('rev-list', '--count', `${base}..HEAD`, '--'))
    return {
      root: git.root,
      branch,
      head,
      target,
      ahead: Number(ahead),
      uncommitted: await git.uncommitted(),
      remote: await remoteOf(git, branch),
      hasGh: findProgram('gh', git.env) !== null,
    }
  }
}

async function trunkOf(git: Git): Promise<string | null> {
  const remoteHead = await git.ask('symbolic-ref', '--short', 'refs/remotes/origin/HEAD')
  for (const name of [remoteHead?.replace(/^origin\//, ''), 'main', 'master'])
    if (name && (await git.commitOf(`refs/heads/${name}`))) return name
  return null
}

/** Without its remote. Null for a commit, or a branch that has gone. */
async function branchNamed(git: Git, base: string): Promise<string | null> {
  if (await git.commitOf(`refs/heads/${base}`)) return base
  const remote = (await git.remotes()).find((name) => base.startsWith(`${name}/`))
  return remote ? base.slice(remote.length + 1) : null
}

async function remoteOf(git: Git, branch: string | null): Promise<string | null> {
  const remotes = await git.remotes()
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`]
  for (const key of remotes.length > 1 ? keys : []) {
    const chosen = await git.ask('config', key)
    if (chosen && remotes.includes(chosen)) return chosen
  }
  return remotes.find((name) => name === 'origin') ?? remotes[0] ?? null
}

/** What the owner saw goes onward: no less, and no commit that the peer has made since. */
function committed({ branch, head, uncommitted }: Standing): [branch: string, head: string] {
  if (!branch) throw new Refusal('conflict', 'It is on no branch. Switch it to one first.')
  if (head && uncommitted.length === 0) return [branch, head]
  throw new Refusal(
    'conflict',
    `The changes to ${listOf(uncommitted)} are not committed. Commit them first.`,
  )
}

async function push(git: Git, changes: Standing): Promise<{ remote: string; branch: string }> {
  const [branch, head] = committed(changes)
  const { remote } = changes
  if (!remote) throw new Refusal('not-found', 'The repository has no remote to push to.')
  await git.must(`push ${branch}`, 'push', '--', remote, `${head}:refs/heads/${branch}`)
  if (!(await git.ask('config', `branch.${branch}.remote`)))
    await git.ask('branch', `--set-upstream-to=${remote}/${branch}`, branch)
  return { remote, branch }
}
