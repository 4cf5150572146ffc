import { Refusal } from './refusal'

/** `JSON.parse` takes any depth, but whatever walks the value afterwards runs out of stack. */
const MAX_JSON_DEPTH = 500
/** A value costs a hundred times its text once it is parsed and checked, and more if it is wrong. */
const MAX_JSON_VALUES = 1_000_000

const QUOTE = 0x22
const COMMA = 0x2c
const BACKSLASH = 0x5c
const OPENS = 0x7b
const CLOSES = 0x7d
/** Turns a square bracket into a curly one. */
const CURLY = 0x20

/** JSON that another program wrote. Throws a `Refusal` past a limit, a `SyntaxError` for junk. */
export function parseBoundedJson(text: string, maxValues = MAX_JSON_VALUES): unknown {
  if (text.length > MAX_JSON_DEPTH) checkShape(text, maxValues)
  return JSON.parse(text)
}

/** The same, with null for whatever cannot be read. */
export function parseJson(text: string): unknown {
  try {
    return parseBoundedJson(text)
  } catch {
    return null
  }
}

function checkShape(text: string, maxValues: number): void {
  let depth = 0
  let values = 1
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) at = closingQuote(text, at)
    else if ((code | CURLY) === CLOSES) depth--
    else if (code === COMMA || (code | CURLY) === OPENS) {
      if (code !== COMMA && ++depth > MAX_JSON_DEPTH)
        throw new Refusal('invalid', `Its JSON is nested over ${MAX_JSON_DEPTH} deep.`)
      if (++values > maxValues)
        throw new Refusal('invalid', `Its JSON has over ${maxValues} values.`)
    }
  }
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let escapes = 0
    while (text.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++
    if (escapes % 2 === 0) return at
  }
  return text.length
}
