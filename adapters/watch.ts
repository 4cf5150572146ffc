import { readdirSync, type Stats, statSync, watch } from 'node:fs'
import { join } from 'node:path'
import { attempt } from './attempt'

/** Only for where the system has no watch left to give. */
const POLL_MS = 250

/**
 * Tells of each change to a file or within a folder, by name where that is known, and returns the
 * way to stop. Throws if the path is not there.
 */
export function watchPath(path: string, changed: (name: string | null) => void): () => void {
  try {
    const watcher = watch(path, (_, name) => changed(name)).on('error', () => {})
    return () => watcher.close()
  } catch {
    return poll(path, () => changed(null))
  }
}

function poll(path: string, changed: () => void): () => void {
  let last: string | null = stateOf(path)
  const timer = setInterval(() => {
    const before = last
    last = attempt(() => stateOf(path))
    if (last !== before) changed()
  }, POLL_MS).unref()
  return () => clearInterval(timer)
}

/** A folder's own time does not move when a file in it is rewritten. */
function stateOf(path: string): string {
  const stats = statSync(path)
  const names = stats.isDirectory() ? readdirSync(path) : []
  const entries = names.map((name) => attempt(() => stampOf(statSync(join(path, name)))))
  return JSON.stringify([stampOf(stats), names, entries])
}

function stampOf({ ino, size, mtimeMs }: Stats): number[] {
  return [ino, size, mtimeMs]
}
