import { existsSync } from 'node:fs'
import { applyEdits, modify } from 'jsonc-parser'
import { Refusal } from '#shared/refusal'
import { parseJsonObject } from './json'
import { writeWhole } from './replace'
import { causeOf, readTextFile } from './text'

export const MAX_JSON_FILE_BYTES = 256 * 1024

const textOf = (path: string): string =>
  existsSync(path) ? readTextFile(path, MAX_JSON_FILE_BYTES) : ''

/** A file that the owner may edit by hand. One that does not exist is empty. */
export function readJsonFile(path: string): Record<string, unknown> {
  return parseJsonObject(textOf(path), path)
}

/** Sets one value, or removes it with `undefined`, and keeps the rest and the comments. */
export function editJsonFile(path: string, keys: string[], value: unknown): void {
  const before = textOf(path)
  let holder: unknown = parseJsonObject(before, path)
  for (const key of keys.slice(0, -1)) {
    holder = isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined
    if (holder === undefined) break
    if (!isObject(holder)) throw new Refusal('invalid', `In ${path}, "${key}" must be an object.`)
  }
  if (holder === undefined && value === undefined) return
  const formattingOptions = { insertSpaces: true, tabSize: 2 }
  const after = `${applyEdits(before, modify(before, keys, value, { formattingOptions })).trimEnd()}\n`
  try {
    if (Buffer.byteLength(after) > MAX_JSON_FILE_BYTES) throw new Error('it would be over 256 KB')
    writeWhole(path, after, undefined, true)
  } catch (error) {
    throw new Refusal('failed', `Cannot write ${path}: ${causeOf(error)}.`)
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
