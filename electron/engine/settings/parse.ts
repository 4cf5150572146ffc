import { existsSync } from 'node:fs'
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { z } from 'zod'
import { describeIssue, Refusal } from '#shared/refusal'
import { DEFAULT_SETTINGS, Settings } from '#shared/settings'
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
  const errors: ParseError[] = []
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [error] = errors
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length
    const fault = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()
    throw new Refusal('invalid', `${path} is not valid JSON: ${fault} on line ${line}.`)
  }
  const fields = z.record(z.string(), z.unknown()).safeParse(json ?? {}).data
  if (!fields) throw new Refusal('invalid', `${path} must hold a JSON object.`)

  const parsed: ParsedSettings = { text, settings: { ...DEFAULT_SETTINGS }, problems: [] }
  for (const [key, value] of Object.entries(fields)) {
    const one = Settings.partial().safeParse({ [key]: value })
    if (one.success) Object.assign(parsed.settings, one.data)
    else parsed.problems.push(`In ${path}, ${describeIssue(one.error)}. The default applies.`)
  }
  return parsed
}
