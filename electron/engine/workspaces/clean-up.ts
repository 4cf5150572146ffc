import { lstat, realpath, unlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Environment } from '../environment/inherited'
import { Git } from '../git/git'

const SCRATCH = join('.agent', 'tmp')

export interface Scrap {
  path: string
  bytes: number
  changedAt: number
}

export interface Bounds {
  /** What was last changed before this goes. */
  before: number
  bytes: number
}

/** All that is too old, and then the oldest until the rest fits. */
export function surplusOf(scraps: readonly Scrap[], { before, bytes }: Bounds): Scrap[] {
  let total = scraps.reduce((sum, scrap) => sum + scrap.bytes, 0)
  return scraps
    .toSorted((a, b) => a.changedAt - b.changedAt)
    .filter((scrap) => {
      const goes = scrap.changedAt < before || total > bytes
      if (goes) total -= scrap.bytes
      return goes
    })
}

/** Null unless it is a regular file, and no link leads to it. */
async function scrapAt(path: string): Promise<Scrap | null> {
  const [stats, folder] = await Promise.all([lstat(path), realpath(dirname(path))]).catch(() => [])
  return stats?.isFile() && folder === dirname(path)
    ? { path, bytes: stats.size, changedAt: stats.mtimeMs }
    : null
}

/** Deletes only files in the workspace's `.agent/tmp/` that git ignores and does not track. */
export async function cleanUp(
  workspace: string,
  bounds: Bounds,
  login: Environment,
  dryRun: boolean,
): Promise<Scrap[]> {
  const folder = join(await realpath(workspace), SCRATCH)
  if ((await realpath(folder).catch(() => null)) !== folder) return []
  const git = await Git.guarded(workspace, login)
  const flags = ['-z', '--others', '--ignored', '--exclude-standard']
  const listing = ['--literal-pathspecs', 'ls-files', ...flags, '--', folder]
  const scraps: Scrap[] = []
  for (const name of await git.paths('list what is ignored', ...listing)) {
    const path = join(git.root, name)
    const scrap = path.startsWith(`${folder}/`) && (await scrapAt(path))
    if (scrap) scraps.push(scrap)
  }
  const surplus = surplusOf(scraps, bounds)
  if (dryRun) return surplus
  const deleted: Scrap[] = []
  for (const scrap of surplus) {
    // It may have been written again, or its folder replaced, since it was listed.
    if ((await scrapAt(scrap.path))?.changedAt !== scrap.changedAt) continue
    await unlink(scrap.path).then(
      () => deleted.push(scrap),
      () => {},
    )
  }
  return deleted
}
