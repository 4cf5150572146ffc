import { readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'

// What the runtimes' searches for their own instruction files have in common. Like the runtimes,
// these take a file that cannot be read for one that is not there.

export function isFile(path: string): boolean {
  return attempt(() => statSync(path).isFile()) ?? false
}

/** Only of a plain file, since a pipe would block the engine. */
export function textOf(path: string): string {
  return (isFile(path) && attempt(() => readFileSync(path, 'utf8').replace(/^\ufeff/, ''))) || ''
}

export function realPathOf(path: string): string {
  return attempt(() => realpathSync(path)) ?? path
}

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

export function attempt<T>(read: () => T): T | null {
  try {
    return read()
  } catch {
    return null
  }
}
