import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from './attempt'
import { realPathOf } from './files'

/** From the root of the file system down to this folder, as a process in it sees them. */
export function foldersDownTo(folder: string): string[] {
  const real = realPathOf(folder)
  return dirname(real) === real ? [real] : [...foldersDownTo(dirname(real)), real]
}

/** The same from the nearest folder that holds one of the markers. Null if none does. */
export function projectFolders(folder: string, markers: string[]): string[] | null {
  const folders = foldersDownTo(folder)
  const root = folders.findLastIndex((candidate) =>
    markers.some((marker) => attempt(() => statSync(join(candidate, marker)))),
  )
  return root < 0 ? null : folders.slice(root)
}
