import { join } from 'node:path'
import { FRAGMENTS_DIR, layerOf, type Root } from '#shared/prompt/files'
import { Watches } from '../files/watch'

/** Watches these roots, and the files that links in them lead to. Returns the way to stop. */
export function watchPrompts(roots: Root[], targets: string[], changed: () => void): () => void {
  const watches = new Watches(changed)
  for (const { dir } of roots) {
    watches.folder(dir, (name) => layerOf(name) !== null)
    watches.folder(join(dir, FRAGMENTS_DIR), (name) => layerOf(`${FRAGMENTS_DIR}/${name}`) !== null)
  }
  for (const target of targets) watches.entry(target)
  return () => watches.close()
}
