import { existsSync } from 'node:fs'
import { describeIssue } from '#shared/refusal'
import { DEFAULT_SETTINGS, Settings } from '#shared/settings'
import { parseJsonObject } from '../files/json'
import { readTextFile } from '../files/text'

const MAX_BYTES = 256 * 1024

export interface ParsedSettings {
  text: string
  settings: Settings
  /** One for each value that is wrong, and so has its default instead. */
  problems: string[]
}

/** Reads JSON with comments and trailing commas. Throws a `Refusal` if it is not that. */
export function readSettings(path: string): ParsedSettings {
  const text = existsSync(path) ? readTextFile(path, MAX_BYTES) : ''
  const fields = parseJsonObject(text, path)

  const parsed: ParsedSettings = { text, settings: { ...DEFAULT_SETTINGS }, problems: [] }
  for (const [key, value] of Object.entries(fields)) {
    const one = Settings.partial().safeParse({ [key]: value })
    if (one.success) Object.assign(parsed.settings, one.data)
    else parsed.problems.push(`In ${path}, ${describeIssue(one.error)}. The default applies.`)
  }
  return parsed
}
