import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { z } from 'zod'
import { Refusal } from '#shared/refusal'

/** An object in JSON, which may have comments and trailing commas. An empty text is an empty one. */
export function parseJsonObject(text: string, source: string): Record<string, unknown> {
  const errors: ParseError[] = []
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [error] = errors
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length
    const fault = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()
    throw new Refusal('invalid', `${source} is not valid JSON: ${fault} on line ${line}.`)
  }
  const fields = z.record(z.string(), z.unknown()).safeParse(json ?? {}).data
  if (!fields) throw new Refusal('invalid', `${source} must hold a JSON object.`)
  return fields
}
