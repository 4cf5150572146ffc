import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { z } from 'zod'
import { describeIssue, messageOf, Refusal } from '#shared/refusal'
import { parseJsonObject } from './json'
import { MAX_JSON_FILE_BYTES } from './json-file'
import { writeWhole } from './replace'
import { causeOf, readTextFile } from './text'

/** A private JSON file that Muster writes. Null if there is none, or if it is damaged, which is said. */
export function readRecord<T>(
  path: string,
  schema: z.ZodType<T>,
  notify: (text: string) => void,
  maxBytes = MAX_JSON_FILE_BYTES,
): T | null {
  if (!existsSync(path)) return null
  try {
    const { data, error } = schema.safeParse(parseJsonObject(readTextFile(path, maxBytes), path))
    if (error) throw new Error(`${path} is damaged (${describeIssue(error)}).`)
    return data
  } catch (error) {
    notify(`${messageOf(error)} It is left as it is, and not used.`)
    return null
  }
}

/** The same for a file whose loss costs little, so that nothing is said of it. */
export function readExpendable<T>(path: string, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')))
  } catch {
    return null
  }
}

export function writeRecord<T>(path: string, record: T): T {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeWhole(path, `${JSON.stringify(record, null, 2)}\n`, 0o600, true)
    return record
  } catch (error) {
    throw new Refusal('failed', `Cannot write ${path}: ${causeOf(error)}.`)
  }
}
