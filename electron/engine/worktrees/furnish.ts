import { existsSync, lstatSync } from 'node:fs'
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'
import { sha256 } from '#adapters/sha256'
import { isWithin } from '#shared/paths'
import { Refusal } from '#shared/refusal'
import type { SetupScript } from '#shared/worktree'
import type { Environment } from '../environment/inherited'
import { causeOf, readTextFile } from '../files/text'
import type { Git } from '../git/git'
import { runBounded } from '../processes/bounded'

const INCLUDE_FILE = '.worktreeinclude'
const SETUP_FILE = '.muster/setup.sh'

const MAX_PROJECT_FILE_BYTES = 64 * 1024
const MAX_INCLUDED = 10_000
const MAX_SETUP_MS = 30 * 60_000
const MAX_SETUP_BYTES = 16 * 1024 * 1024

/** The files of a checkout that git does not track and `.worktreeinclude` lists. */
export async function includedIn(source: Git): Promise<string[]> {
  const file = join(source.root, INCLUDE_FILE)
  if (!existsSync(file)) return []
  const scratch = await mkdtemp(join(tmpdir(), 'muster-include-'))
  try {
    // git reads no UTF-16.
    const patterns = join(scratch, 'patterns')
    await writeFile(patterns, readTextFile(file, MAX_PROJECT_FILE_BYTES))
    const flags = ['-z', '--others', '--ignored', `--exclude-from=${patterns}`]
    const paths = await source.paths(`list what ${file} names`, 'ls-files', ...flags)
    if (paths.length <= MAX_INCLUDED) return paths.filter((path) => !path.endsWith('/'))
    throw new Refusal(
      'invalid',
      `${file} lists over 10,000 files. Leave such folders to ${SETUP_FILE}.`,
    )
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

/**
 * It replaces no file, and follows no link of the branch's out of the worktree. A file that the branch
 * does not ignore is taken out again, since it would be committed and reviewed. Gives those.
 */
export async function copyIncluded(
  paths: string[],
  from: string,
  worktree: Git,
): Promise<string[]> {
  const fresh = paths.filter(
    (path) => !lstatSync(join(worktree.root, path), { throwIfNoEntry: false }),
  )
  await copy(fresh, from, worktree.root)
  const exposed = new Set(await worktree.uncommitted())
  const refused = fresh.filter((path) => exposed.has(path))
  for (const path of refused) await rm(join(worktree.root, path))
  return refused
}

async function copy(paths: string[], from: string, to: string): Promise<void> {
  for (const path of paths) {
    const target = join(to, path)
    try {
      if (!isWithin(to, destinationOf(dirname(target))))
        throw new Error('a link there leads out of it')
      await cp(join(from, path), target, { force: false, verbatimSymlinks: true })
    } catch (error) {
      throw new Refusal('failed', `Cannot copy ${path} into ${to}: ${causeOf(error)}.`)
    }
  }
}

export function setupScriptIn(source: string): Omit<SetupScript, 'accepted'> | null {
  const file = join(source, SETUP_FILE)
  if (!existsSync(file)) return null
  const text = readTextFile(file, MAX_PROJECT_FILE_BYTES)
  return { file, text, digest: sha256(text).slice(0, 32) }
}

/** Runs the text that was accepted, and not the file, which could have changed since. */
export async function runSetup(
  { file, text }: SetupScript,
  job: { cwd: string; env: Environment; signal: AbortSignal; onOutput(text: string): void },
): Promise<void> {
  const { exit, cut } = await runBounded({
    ...job,
    argv: ['/bin/sh', '-c', 'exec /bin/sh -e -c "$1" "$0" 2>&1', file, text],
    maxBytes: MAX_SETUP_BYTES,
    limitMs: MAX_SETUP_MS,
  })
  if (exit === 0) return
  const cuts = { size: 'printed over 16 MB', time: 'took over 30 minutes', abort: 'was cancelled' }
  throw new Refusal(
    'failed',
    `${file} ${cut ? cuts[cut] : `failed with status ${exit}`}. The worktree stays at ${job.cwd}, and the next try uses it.`,
  )
}
