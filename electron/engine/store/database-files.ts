import { existsSync, renameSync, rmSync } from 'node:fs'

/** A database's log, its index, and the journal of one that has no log. */
const SIDE_FILES = ['-wal', '-shm', '-journal'] as const

export function anyFileOf(path: string): boolean {
  return ['', ...SIDE_FILES].some((suffix) => existsSync(path + suffix))
}

/** Moves a database with its side files, which a new one in its place would take for its own. */
export function moveDatabase(from: string, to: string): void {
  for (const suffix of [...SIDE_FILES, '']) {
    if (existsSync(from + suffix)) renameSync(from + suffix, to + suffix)
  }
}

export function removeDatabase(path: string): void {
  for (const suffix of ['', ...SIDE_FILES]) rmSync(path + suffix, { force: true })
}
