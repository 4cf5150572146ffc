import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { Repository } from '#shared/peer'
import { watchName } from '../files/watch'
import type { Fleet } from './fleet'

const firstLine = (path: string): string => {
  const stats = statSync(path)
  if (!stats.isFile() || stats.size > 8192) throw new Error(`${path} is not a file of git's`)
  return readFileSync(path, 'utf8').trim()
}

/** Reads git's own files, because an idle fleet spawns nothing. */
export function readRepository(cwd: string): (Repository & { gitDir: string }) | null {
  try {
    let top = realpathSync(cwd)
    while (!existsSync(join(top, '.git'))) {
      if (top === dirname(top)) return null
      top = dirname(top)
    }
    const dotGit = join(top, '.git')
    const linked = statSync(dotGit).isFile()
    const gitDir = linked ? resolve(top, firstLine(dotGit).replace('gitdir: ', '')) : dotGit
    const pointer = join(gitDir, 'commondir')
    const common = existsSync(pointer) ? resolve(gitDir, firstLine(pointer)) : dotGit
    const head = firstLine(join(gitDir, 'HEAD'))
    return {
      gitDir,
      root: basename(common) === '.git' ? dirname(common) : common,
      branch: /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? head.slice(0, 7),
    }
  } catch {
    return null
  }
}

/** Keeps each peer's repository and branch current. Returns the way to stop. */
export function followRepositories(fleet: Fleet): () => void {
  const followed = new Map<string, { seen: string; stopWatching: (() => void) | null }>()

  const forget = (peer: string): void => {
    followed.get(peer)?.stopWatching?.()
    followed.delete(peer)
  }
  const look = (peer: string, seen: string): void => {
    forget(peer)
    const found = readRepository(fleet.get(peer).config.cwd)
    const stopWatching = found && watchName(join(found.gitDir, 'HEAD'), () => look(peer, seen))
    followed.set(peer, { seen, stopWatching })
    fleet.annotate(peer, { repository: found && { root: found.root, branch: found.branch } })
  }
  // A folder can become a repository, so each change of activity is a reason to look again.
  const changed = (peer: string): void => {
    const { config, since } = fleet.get(peer)
    const seen = `${since} ${config.cwd}`
    if (followed.get(peer)?.seen !== seen) look(peer, seen)
  }

  fleet.on('changed', changed).on('removed', forget)
  for (const { id } of fleet.all()) changed(id)
  return () => {
    fleet.off('changed', changed)
    for (const peer of followed.keys()) forget(peer)
  }
}
