import { isAbsolute, resolve } from 'node:path'
import { destinationOf, MAX_PATH_LENGTH } from '#adapters/edit-diff'
import { isWithin } from '#shared/paths'

const MAX_LOOKUPS = 4000
const MAX_DEPTH = 200

/** Made absolute, with its `..` kept, because what that means depends on the links before it. */
export function anchored(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}/${path}`
}

/** Where a path really leads. Programs differ on whether `link/..` follows the link, so both count. */
export function destinationsOf(path: string): string[] {
  const tidy = resolve(path)
  if (tidy.length > MAX_PATH_LENGTH) return [tidy]
  const climbs = path.length <= MAX_PATH_LENGTH && path.split('/').includes('..')
  const readings = climbs ? [path, tidy] : [tidy]
  return [...new Set(readings.map((reading) => destinationOf(reading)))]
}

/** The path as it is written, and where it leads. */
export function aliasesOf(path: string): string[] {
  return [...new Set([resolve(path), ...destinationsOf(path)])]
}

/** Whether resolving all of these is quick enough for the thread that carries keystrokes. */
export function areFew(paths: string[]): boolean {
  const depths = paths.map((path) => path.split('/').length)
  const lookups = depths.reduce((sum, depth) => sum + depth, 0)
  return lookups <= MAX_LOOKUPS && depths.every((depth) => depth <= MAX_DEPTH)
}

export function leavesAll(folders: string[], path: string): boolean {
  return destinationsOf(path).some((real) => !folders.some((folder) => isWithin(folder, real)))
}
