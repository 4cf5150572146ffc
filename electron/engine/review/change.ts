import { copyFile, mkdtemp, rm, stat, utimes } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Refusal } from '#shared/refusal'
import type { Environment } from '../environment/inherited'
import { checkFolder } from '../fleet/checks'
import { lastWords, type Ran, runBounded } from './run'

export const MAX_DIFF_BYTES = 512 * 1024
const GIT_MS = 60_000

/** Where work is merged, the likeliest first. */
const TRUNKS = ['origin/HEAD', 'main', 'master']

const DIFF = [
  ...['diff', '--no-color', '--no-prefix', '--no-relative', '--find-renames'],
  ...['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty', '--submodule=short'],
]

export interface Change {
  root: string
  /** What the working tree is compared with, in words. */
  base: string
  diff: string
}

/** Runs git so that nothing in the repository, which a peer may have written, chooses a program. */
class Git {
  cwd: string
  readonly env: Environment
  readonly #settings: [string, string][] = [
    ['core.fsmonitor', 'false'],
    ['core.hooksPath', '/dev/null'],
    ['core.splitIndex', 'false'],
    ['core.quotePath', 'false'],
  ]

  constructor(cwd: string, login: Environment) {
    this.cwd = cwd
    const env = Object.entries(login).filter(
      ([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name),
    )
    this.env = { ...Object.fromEntries(env), GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0' }
  }

  run(...args: string[]): Promise<Ran> {
    const env: Environment = { ...this.env, GIT_CONFIG_COUNT: String(this.#settings.length) }
    for (const [index, [key, value]] of this.#settings.entries()) {
      env[`GIT_CONFIG_KEY_${index}`] = key
      env[`GIT_CONFIG_VALUE_${index}`] = value
    }
    const bounds = { maxBytes: MAX_DIFF_BYTES, limitMs: GIT_MS }
    return runBounded({ argv: ['git', ...args], cwd: this.cwd, env, ...bounds })
  }

  /** Null if git fails. */
  async ask(...args: string[]): Promise<string | null> {
    const { exit, stdout } = await this.run(...args)
    return exit === 0 ? stdout.replace(/\n$/, '') : null
  }

  /** The owner's own filters, such as git-lfs, stay. */
  async disarmFilters(): Promise<void> {
    const listed = await this.ask(
      'config',
      '--show-scope',
      '--name-only',
      '--get-regexp',
      '^filter\\.',
    )
    for (const [, filter] of listed?.matchAll(/^(?:local|worktree)\t(filter\..*)\.\w+$/gm) ?? []) {
      for (const key of ['clean', 'process']) this.#settings.push([`${filter}.${key}`, ''])
      this.#settings.push([`${filter}.required`, 'false'])
    }
  }
}

/** The commit that the work began from: where the branch left its trunk, or else what is pushed. */
async function baseOf(git: Git, given: string | undefined): Promise<[string, string]> {
  const named = (name: string, commit: string): [string, string] => [
    `${name} (${commit.slice(0, 7)})`,
    commit,
  ]
  const commitOf = (name: string): Promise<string | null> =>
    git.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`)
  const head = await commitOf('HEAD')
  if (given !== undefined) {
    const commit = await commitOf(given)
    if (!commit) throw new Refusal('not-found', `${git.cwd} has no commit "${given}".`)
    return named(given, (await git.ask('merge-base', commit, 'HEAD')) ?? commit)
  }
  if (!head)
    return ['an empty repository', (await git.ask('hash-object', '-t', 'tree', '/dev/null')) ?? '']
  let nearest: [string, string] | null = null
  const branch = await git.ask('branch', '--show-current')
  for (const trunk of TRUNKS.filter((name) => name !== branch)) {
    const fork = await git.ask('merge-base', trunk, 'HEAD')
    const nearer =
      fork &&
      (!nearest || (await git.ask('merge-base', '--is-ancestor', nearest[1], fork)) !== null)
    if (nearer && fork !== nearest?.[1]) nearest = named(trunk, fork)
  }
  return nearest ?? named('HEAD', head)
}

/** All that differs in the working tree, new files too. The repository's index is not touched. */
export async function changeIn(cwd: string, login: Environment, base?: string): Promise<Change> {
  checkFolder(cwd)
  const git = new Git(cwd, login)
  const top = await git.run('rev-parse', '--show-toplevel')
  if (top.exit !== 0)
    throw new Refusal('invalid', `${cwd} has no diff to review, since git says: ${lastWords(top)}`)
  git.cwd = top.stdout.replace(/\n$/, '')
  await git.disarmFilters()
  const [words, commit] = await baseOf(git, base)
  const index = resolve(git.cwd, (await git.ask('rev-parse', '--git-path', 'index')) ?? '')
  const scratch = await mkdtemp(join(tmpdir(), 'muster-diff-'))
  try {
    git.env.GIT_INDEX_FILE = join(scratch, 'index')
    await copyIndex(index, git.env.GIT_INDEX_FILE)
    // A plain `add` would look into submodules, under their settings.
    const untracked = await git.run('ls-files', '-z', '--others', '--exclude-standard')
    const files = untracked.stdout.split('\0').filter((path) => path && !path.endsWith('/'))
    const add = ['--literal-pathspecs', 'add', '--intent-to-add', '--sparse', '--']
    if (files.length > 0 || untracked.exit !== 0) requireWhole(untracked, words)
    if (files.length > 0) requireWhole(await git.run(...add, ...files), words)
    const { stdout } = requireWhole(await git.run(...DIFF, commit, '--'), words)
    return { root: git.cwd, base: words, diff: stdout }
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

/** With its time, by which git knows to distrust the entries of files that changed in that moment. */
async function copyIndex(from: string, to: string): Promise<void> {
  const stats = await stat(from).catch(() => null)
  if (!stats) return
  await copyFile(from, to)
  await utimes(to, stats.atime, stats.mtime)
}

function requireWhole(ran: Ran, base: string): Ran {
  if (ran.exit === 0) return ran
  if (ran.cut === 'size') {
    throw new Refusal(
      'invalid',
      `The change since ${base} is over 512 KB. Choose a nearer base, or have git ignore what is generated.`,
    )
  }
  throw new Refusal(
    'failed',
    `git gives no diff: ${ran.cut ? 'it takes too long' : lastWords(ran)}`,
  )
}
