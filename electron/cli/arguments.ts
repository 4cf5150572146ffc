import { resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'
import { expandTilde } from '../engine/home-root'

export function parseTime(text: string): number {
  // Alone, a date would be read as midnight in UTC.
  const iso = /^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00` : text
  const time = /^\d{4}-\d\d-\d\d[T ]/.test(iso) ? Date.parse(iso) : Number.NaN
  if (Number.isNaN(time))
    throw new InvalidArgumentError('Write it as 2026-03-01 or 2026-03-01T14:30.')
  return time
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.')
  return Number(text)
}

/** Gathers the values of an option that may be repeated. After its `--no-` flag, it begins anew. */
export function repeated(value: string, earlier: string[] | false = []): string[] {
  return [...(earlier || []), value]
}

/** `--no-FLAG` gives false, which takes the setting away. */
export function nullIfRemoved<T>(value: T | false | undefined): T | null | undefined {
  return value === false ? null : value
}

export const absolute = (path: string): string => resolve(expandTilde(path))

/** Commander does not say which of a command's words came after `--`. */
export function wordsAfterDashes(): string[] {
  const dashes = process.argv.indexOf('--')
  return dashes === -1 ? [] : process.argv.slice(dashes + 1)
}
