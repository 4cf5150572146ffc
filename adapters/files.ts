import {
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { attempt } from './attempt'

// Like the runtimes, these readers take a file that cannot be read for one that is not there.

export function isFile(path: string): boolean {
  return attempt(() => statSync(path).isFile()) ?? false
}

export function sizeOf(path: string): number {
  return attempt(() => statSync(path).size) ?? 0
}

/** Only of a plain file, since a pipe would block the engine. */
export function textOf(path: string): string {
  return (isFile(path) && attempt(() => readFileSync(path, 'utf8').replace(/^\ufeff/, ''))) || ''
}

export function realPathOf(path: string): string {
  return attempt(() => realpathSync(path)) ?? path
}

/** All that a folder holds at any depth, relative to it. */
export function pathsUnder(folder: string): string[] {
  return attempt(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? []
}

/** In one step, so that no reader finds half of it. */
export function replaceFile(path: string, text: string, mode?: number): void {
  writeFileSync(`${path}.new`, text, { mode })
  renameSync(`${path}.new`, path)
}
