import { copyFile, mkdtemp, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Refusal } from '#shared/refusal'
import type { Git } from './git'

/** Where work is merged, the likeliest first. */
const TRUNKS = ['origin/HEAD', 'main', 'master']

const DIFF = [
  'diff',
  '--no-color',
  '--no-prefix',
  '--no-relative',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=dirty',
  '--submodule=short',
]

export interface Change {
  root: string
  /** What the working tree is compared with, in words. */
  base: string
  diff: string
}

/** The commit that the work began from: where the branch left its trunk, or else what is pushed. */
export async function baseOf(git: Git, given: string | undefined): Promise<[string, string]> {
  const named = (name: string, commit: string): [string, string] => [
    `${name} (${commit.slice(0, 7)})`,
    commit,
  ]
  if (given !== undefined) {
    const commit = await git.commitOf(given)
    if (!commit) throw new Refusal('not-found', `${git.root} has no commit "${given}".`)
    return named(given, (await git.ask('merge-base', commit, 'HEAD')) ?? commit)
  }
  const head = await git.commitOf('HEAD')
  if (!head)
    return ['an empty repository', (await git.ask('hash-object', '-t', 'tree', '/dev/null')) ?? '']
  let nearest: [string, string] | null = null
  const branch = await git.branch()
  for (const trunk of TRUNKS.filter((name) => name !== branch)) {
    const fork = await git.ask('merge-base', trunk, 'HEAD')
    if (!fork || fork === nearest?.[1]) continue
    if (!nearest || (await git.holds(fork, nearest[1]))) nearest = named(trunk, fork)
  }
  return nearest ?? named('HEAD', head)
}

/** A folder among them is a repository of its own. */
async function newFiles(git: Git): Promise<string[]> {
  const paths = await git.paths(
    'list new files',
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
  )
  return paths.filter((path) => !path.endsWith('/'))
}

/** All that differs in the working tree, new files too. The repository's index is not touched. */
export async function changeIn(git: Git, base?: string): Promise<Change> {
  const [words, commit] = await baseOf(git, base)
  const index = resolve(git.root, (await git.ask('rev-parse', '--git-path', 'index')) ?? '')
  const scratch = await mkdtemp(join(tmpdir(), 'muster-diff-'))
  try {
    const copy = join(scratch, 'index')
    const list = join(scratch, 'new')
    await copyIndex(index, copy)
    const apart = git.with({ GIT_INDEX_FILE: copy, GIT_LITERAL_PATHSPECS: '1' })
    // An `add` of everything would look into submodules, under their settings.
    const files = await newFiles(git)
    await writeFile(list, files.join('\0'))
    const named = [`--pathspec-from-file=${list}`, '--pathspec-file-nul']
    if (files.length > 0)
      await apart.must('read new files', 'add', '--intent-to-add', '--sparse', ...named)
    const diff = await apart.must(
      `take the diff since ${words}`,
      ...DIFF,
      '--find-renames',
      commit,
      '--',
    )
    return { root: git.root, base: words, diff }
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

export function changeBetween(git: Git, from: string, to: string): Promise<string> {
  return git.must(`take the diff of ${to.slice(0, 7)}`, ...DIFF, '--find-renames', from, to, '--')
}

/** The paths of that change. A renamed file counts under both names. */
export async function changedFiles(git: Git, base?: string): Promise<string[]> {
  const [, commit] = await baseOf(git, base)
  const known = await git.paths(
    'take the diff',
    ...DIFF,
    '--no-renames',
    '--name-only',
    '-z',
    commit,
    '--',
  )
  return [...known, ...(await newFiles(git))]
}

/** With its time, by which git knows to distrust the entries of files that changed in that moment. */
async function copyIndex(from: string, to: string): Promise<void> {
  const stats = await stat(from).catch(() => null)
  if (!stats) return
  await copyFile(from, to)
  await utimes(to, stats.atime, stats.mtime)
}
