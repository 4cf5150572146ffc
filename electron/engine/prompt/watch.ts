import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { FRAGMENTS_DIR, layerOf, type Root } from '#shared/prompt/files'

/**
 * Watches these roots, also before they exist, and the files that links in them lead to. Folders
 * are watched and not files, because editors save by renaming. Returns the way to stop.
 */
export function watchPrompts(roots: Root[], targets: string[], changed: () => void): () => void {
  const watchers: FSWatcher[] = []
  const watchFolder = (dir: string, matters: (name: string) => boolean): void => {
    const notice = (_: string, name: string | null): void => {
      if (name === null || name === basename(dir) || matters(name)) changed()
    }
    try {
      watchers.push(watch(dir, notice).on('error', () => {}))
    } catch {
      if (dir !== dirname(dir)) watchEntry(dir)
    }
  }
  const watchEntry = (path: string): void =>
    watchFolder(dirname(path), (name) => name === basename(path))

  for (const { dir } of roots) {
    watchFolder(dir, (name) => layerOf(name) !== null)
    watchFolder(join(dir, FRAGMENTS_DIR), (name) => layerOf(`${FRAGMENTS_DIR}/${name}`) !== null)
  }
  for (const target of targets) watchEntry(target)
  return () => {
    for (const watcher of watchers) watcher.close()
  }
}
