import { existsSync, mkdirSync, realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'
import { isWithin } from '#shared/paths'
import { Refusal } from '#shared/refusal'
import { listOf } from '#shared/wording'
import type { Worktree, WorktreeOrder, WorktreePlan } from '#shared/worktree'
import type { Core } from '../core'
import { loginEnvironment } from '../environment/login'
import { Git } from '../git/git'
import { copyIncluded, includedIn, runSetup, setupScriptIn } from './furnish'
import { Register } from './register'

export interface Progress {
  signal: AbortSignal
  onOutput(text: string): void
}

/** With `path` it goes there, and not beside the repository. */
type Order = WorktreeOrder & { path?: string }

/** Makes linked worktrees for peers, and removes those in which nothing would be lost. */
export class Worktrees {
  readonly register: Register
  readonly #fleet: Core['fleet']
  readonly #making = new Set<string>()

  constructor({ home, fleet }: Pick<Core, 'home' | 'fleet'>) {
    this.register = new Register(home.worktrees)
    this.#fleet = fleet
  }

  /** A guarded git in a folder, and the branch that the work there was begun from, if we know it. */
  async open(cwd: string): Promise<{ git: Git; base: string | undefined }> {
    const git = await Git.guarded(cwd, (await loginEnvironment()).env)
    const base = this.register.at(git.root)?.base
    return { git, base: base && (await git.commitOf(base)) ? base : undefined }
  }

  /** The names of the peers that work in it. */
  peersIn(path: string, except?: string): string[] {
    return this.#fleet
      .all()
      .filter(({ id, config }) => id !== except && isWithin(path, destinationOf(config.cwd)))
      .map(({ config }) => config.name)
  }

  scriptOf(repository: string): WorktreePlan['setup'] {
    const script = setupScriptIn(repository)
    return script && { ...script, accepted: this.register.accepts(repository, script.digest) }
  }

  /** What `make` would do from this folder, or why it could not. It changes nothing. */
  async plan(cwd: string, order: Order, replacing?: string): Promise<WorktreePlan> {
    const { branch } = order
    const { git } = await this.open(cwd)
    if (branch === 'HEAD' || (await git.ask('check-ref-format', `refs/heads/${branch}`)) === null)
      throw new Refusal('invalid', `git takes no branch named "${branch}".`)
    const checkouts = await git.checkouts()
    const [main] = checkouts
    const source = main && !main.bare ? (await this.open(main.path)).git : git
    const repository = source.root
    const holder = checkouts.find((checkout) => checkout.branch === branch)?.path
    const reused = holder !== undefined && existsSync(holder) ? this.register.at(holder) : undefined
    const [user] = reused ? this.peersIn(reused.path, replacing) : []
    if (holder && (!reused || user)) {
      const where = existsSync(holder)
        ? user
          ? `the worktree of ${user}`
          : holder
        : `${holder}, which is gone; \`git worktree prune\` forgets it`
      throw new Refusal('conflict', `${branch} is checked out in ${where}. Choose another branch.`)
    }
    const path =
      reused?.path ??
      order.path ??
      join(destinationOf(`${repository}.worktrees`), branch.replaceAll('/', '-'))
    if (!reused && existsSync(path))
      throw new Refusal('conflict', `${path} exists already. Choose another branch.`)
    const base = await source.lastingName(order.base ?? reused?.base ?? 'HEAD')
    if (!base)
      throw new Refusal(
        'not-found',
        `${repository} has no commit at "${order.base ?? 'HEAD'}" to begin from.`,
      )
    const known = (await git.commitOf(`refs/heads/${branch}`)) ?? (await remoteBranch(git, branch))
    return {
      path,
      repository,
      branch,
      base,
      cwd: join(path, relative(git.root, realpathSync(cwd))),
      existing: reused ? 'worktree' : known ? 'branch' : null,
      included: await includedIn(source),
      setup: this.scriptOf(repository),
    }
  }

  /** Gives the folder that stands for `cwd` in the worktree. */
  async make(cwd: string, order: Order, progress: Progress): Promise<string> {
    const plan = await this.plan(cwd, order)
    const { path, repository, setup } = plan
    const wanted = order.setup === 'skip' ? null : setup
    if (wanted && !wanted.accepted && order.setup !== wanted.digest) {
      throw new Refusal(
        'forbidden',
        `You have not accepted ${wanted.file} as it is now. Read it, and then accept or skip it: --accept-setup ${wanted.digest}, or --skip-setup.`,
      )
    }
    if (this.#making.has(path)) throw new Refusal('conflict', `${path} is being set up already.`)
    this.#making.add(path)
    try {
      if (wanted) this.register.accept(repository, wanted.digest)
      const git = await Git.asOwner(repository, (await loginEnvironment()).env)
      if (plan.existing !== 'worktree') await this.#checkOut(git, plan)
      const left = await copyIncluded(plan.included, repository, (await this.open(path)).git)
      if (left.length > 0)
        progress.onOutput(`Not copied, since the branch does not ignore it: ${listOf(left)}\n`)
      // The folder may be untracked, or newer than the base.
      mkdirSync(plan.cwd, { recursive: true })
      const env = { ...git.env, MUSTER_REPOSITORY: repository }
      if (wanted) await runSetup(wanted, { cwd: path, env, ...progress })
      return plan.cwd
    } finally {
      this.#making.delete(path)
    }
  }

  /** git removes it, and unforced. Its branch stays. */
  async remove(path: string): Promise<void> {
    const worktree = this.register.at(destinationOf(path))
    if (!worktree) throw new Refusal('forbidden', `${path} is not a worktree that Muster made.`)
    if (existsSync(worktree.path)) {
      const obstacle = await this.obstacleTo(worktree)
      if (obstacle) throw new Refusal('conflict', `${worktree.path} stays, since ${obstacle}.`)
      const git = await Git.asOwner(worktree.repository, (await loginEnvironment()).env)
      await git.must(`remove ${worktree.path}`, 'worktree', 'remove', worktree.path)
    }
    this.register.remove(worktree.path)
  }

  async #checkOut(
    git: Git,
    { path, repository, branch, base, existing }: WorktreePlan,
  ): Promise<void> {
    const local = await git.commitOf(`refs/heads/${branch}`)
    const remote = existing && !local ? await remoteBranch(git, branch) : null
    const begin = [remote ? '--track' : '--no-track', '-b', branch, path, remote ?? base]
    try {
      await git.must('make the worktree', 'worktree', 'add', ...(local ? [path, branch] : begin))
    } finally {
      // It is there also if only a hook has failed.
      if ((await git.checkouts()).some((one) => one.path === path))
        this.register.add({ path, repository, branch, base })
    }
  }

  /** Why it cannot be removed, even once the peer `leaving` has gone, or null. */
  async obstacleTo({ path, branch, base }: Worktree, leaving?: string): Promise<string | null> {
    const peers = this.peersIn(path, leaving)
    if (peers.length > 0) return `it is the folder of ${listOf(peers)}`
    if (this.#making.has(path)) return 'it is being set up'
    if (!existsSync(path)) return `${path} has gone, so nothing shows that its work is merged`
    const { git } = await this.open(path)
    const files = await git.uncommitted()
    if (files.length > 0) return `it has changes that are not committed, to ${listOf(files)}`
    // git would delete these as ignored files, with whatever work they hold.
    const ignored = await git.paths(
      'list ignored files',
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--',
      ':(glob)**/',
    )
    const nested = ignored.filter((entry) => entry.endsWith('/'))
    if (nested.length > 0) return `it holds another repository or worktree, ${listOf(nested)}`
    // The worktree may have been switched away from its branch.
    for (const tip of ['HEAD', (await git.commitOf(`refs/heads/${branch}`)) ?? 'HEAD']) {
      if (!(await git.holds(base, tip)) && !(await git.holds(`${base}@{upstream}`, tip)))
        return `it has commits that ${base} lacks`
    }
    return null
  }
}

/** The branch of that name on the first remote that has one. */
async function remoteBranch(git: Git, branch: string): Promise<string | null> {
  for (const remote of await git.remotes())
    if (await git.commitOf(`refs/remotes/${remote}/${branch}`)) return `${remote}/${branch}`
  return null
}
