import { isAbsolute, resolve } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'

/** No system opens a longer path. */
export const MAX_PATH_LENGTH = 4096

/** Made absolute, with its `..` kept, because what that means depends on the links before it. */
export function anchored(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}/${path}`
}

/** Where a path really leads. Programs differ on whether `link/..` follows the link, so both count. */
export function destinationsOf(path: string): string[] {
  const tidy = resolve(path)
  if (path.length > MAX_PATH_LENGTH) return [tidy]
  const readings = path.split('/').includes('..') ? [path, tidy] : [tidy]
  return [...new Set(readings.map((reading) => destinationOf(reading)))]
}

/** The path as it is written, and where it leads. */
export function aliasesOf(path: string): string[] {
  return [...new Set([resolve(path), ...destinationsOf(path)])]
}

/** The folder itself counts. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`)
}

export function leavesAll(folders: string[], path: string): boolean {
  return destinationsOf(path).some((real) => !folders.some((folder) => isWithin(folder, real)))
}
