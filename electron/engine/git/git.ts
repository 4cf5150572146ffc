import { Refusal } from '#shared/refusal'
import type { Environment } from '../environment/inherited'
import { checkFolder } from '../fleet/checks'
import { lastWords, type Ran, runBounded } from '../processes/bounded'

const MAX_GIT_BYTES = 8 * 1024 * 1024
/** The owner's hooks may run a test suite, and a push may be large. */
const MAX_GIT_MS = 10 * 60_000

const GUARDS: [string, string][] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', '/dev/null'],
  ['core.splitIndex', 'false'],
]

interface Checkout {
  path: string
  /** Null when its HEAD is detached, or it is bare. */
  branch: string | null
  bare: boolean
}

/** git in one working tree, from its top. */
export class Git {
  readonly root: string
  readonly env: Environment
  readonly #settings: [string, string][]

  /**
   * For what Muster does by itself, or for a peer. Nothing in the repository, which a peer may have
   * written, chooses a program. The owner's own filters, such as git-lfs, stay.
   */
  static async guarded(cwd: string, login: Environment): Promise<Git> {
    const env = { ...login, GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0' }
    const git = await Git.#open(cwd, env, GUARDS)
    const listed = await git.ask(
      'config',
      '--show-scope',
      '--name-only',
      '--get-regexp',
      '^filter\\.',
    )
    for (const [, filter] of listed?.matchAll(/^(?:local|worktree)\t(filter\..*)\.\w+$/gm) ?? []) {
      for (const key of ['clean', 'process']) git.#settings.push([`${filter}.${key}`, ''])
      git.#settings.push([`${filter}.required`, 'false'])
    }
    return git
  }

  /** For what the owner orders. Hooks and filters run, as they would in their terminal. */
  static asOwner(cwd: string, login: Environment): Promise<Git> {
    return Git.#open(cwd, login, [])
  }

  static async #open(cwd: string, login: Environment, settings: [string, string][]): Promise<Git> {
    checkFolder(cwd)
    const own = Object.entries(login).filter(
      ([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name),
    )
    const env = { ...Object.fromEntries(own), GIT_TERMINAL_PROMPT: '0' }
    const top = await new Git(cwd, env, settings).run('rev-parse', '--show-toplevel')
    if (top.exit === 0) return new Git(top.stdout.replace(/\n$/, ''), env, settings)
    throw new Refusal('invalid', `${cwd} is in no working tree, since git says: ${lastWords(top)}`)
  }

  private constructor(root: string, env: Environment, settings: [string, string][]) {
    this.root = root
    this.env = env
    this.#settings = [['core.quotePath', 'false'], ...settings]
  }

  /** The same, with more variables. */
  with(env: Environment): Git {
    return new Git(this.root, { ...this.env, ...env }, this.#settings)
  }

  run(...args: string[]): Promise<Ran> {
    const given = Number(this.env.GIT_CONFIG_COUNT) || 0
    const env: Environment = {
      ...this.env,
      GIT_CONFIG_COUNT: String(given + this.#settings.length),
    }
    for (const [index, [key, value]] of this.#settings.entries()) {
      env[`GIT_CONFIG_KEY_${given + index}`] = key
      env[`GIT_CONFIG_VALUE_${given + index}`] = value
    }
    const bounds = { maxBytes: MAX_GIT_BYTES, limitMs: MAX_GIT_MS }
    return runBounded({ argv: ['git', ...args], cwd: this.root, env, ...bounds })
  }

  /** Null if git fails. */
  async ask(...args: string[]): Promise<string | null> {
    const { exit, stdout } = await this.run(...args)
    return exit === 0 ? stdout.replace(/\n$/, '') : null
  }

  /** Refuses with git's own words if it fails. `what` follows "Cannot". */
  async must(what: string, ...args: string[]): Promise<string> {
    const ran = await this.run(...args)
    if (ran.exit === 0) return ran.stdout
    const said = (ran.stderr || ran.stdout).split('\n').filter((line) => !line.startsWith('hint:'))
    const cut = ran.cut === 'size' ? 'it is over 8 MB' : ran.cut && 'git takes over 10 minutes'
    const cause = cut ?? said.join(' ').replace(/\s+/g, ' ').trim().slice(-600)
    throw new Refusal('failed', `Cannot ${what}: ${cause || `git exits with status ${ran.exit}`}`)
  }

  /** The paths that a command prints with `-z`. */
  async paths(what: string, ...args: string[]): Promise<string[]> {
    return (await this.must(what, ...args)).split('\0').filter(Boolean)
  }

  commitOf(name: string): Promise<string | null> {
    return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`)
  }

  /** A name that means the same later, and in any worktree: a branch's, or else the commit's id. */
  async lastingName(name: string): Promise<string | null> {
    const full = await this.ask(
      'rev-parse',
      '--verify',
      '--quiet',
      '--symbolic-full-name',
      '--end-of-options',
      name,
    )
    return /^refs\/(?:heads|remotes)\/(.+)$/.exec(full ?? '')?.[1] ?? this.commitOf(name)
  }

  async remotes(): Promise<string[]> {
    return (await this.ask('remote'))?.split('\n').filter(Boolean) ?? []
  }

  async holds(commit: string, ancestor: string): Promise<boolean> {
    return (await this.ask('merge-base', '--is-ancestor', ancestor, commit)) !== null
  }

  async branch(): Promise<string | null> {
    return (await this.ask('branch', '--show-current')) || null
  }

  /** The files that differ from HEAD, and new ones that are not ignored. */
  async uncommitted(): Promise<string[]> {
    const flags = [
      '--porcelain',
      '-z',
      '--no-renames',
      '--untracked-files=all',
      '--ignore-submodules=dirty',
    ]
    return (await this.paths('read the status', 'status', ...flags)).map((entry) => entry.slice(3))
  }

  /** Of the whole repository, the main one first. */
  async checkouts(): Promise<Checkout[]> {
    const listed = await this.must('list the worktrees', 'worktree', 'list', '--porcelain')
    return listed
      .trim()
      .split('\n\n')
      .map((entry) => ({
        path: /^worktree (.*)/.exec(entry)?.[1] ?? '',
        branch: /^branch refs\/heads\/(.*)$/m.exec(entry)?.[1] ?? null,
        bare: /^bare$/m.test(entry),
      }))
  }
}
