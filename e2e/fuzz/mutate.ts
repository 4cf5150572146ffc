import type { Dice } from './dice'

/** Quadratic work on this many characters takes a minute, and linear work some milliseconds. */
const LARGE = 300_000

// biome-ignore format: a table of short words
const AWKWARD = [
  ' ', ' ', '\n', '\r', '\r\n', '\t', '\0', '\x1b', '\x7f', '\x9b', '\\', '"', "'", 'a', '0',
  '\u00a0', '\u2028', '\u2029', '\u200b', '\u202e', '\ufeff', '\u0301', '漢', '🙂', '$&',
  '__proto__', 'constructor',
]

// biome-ignore format: a table of short words
const ODD_VALUES = [
  'null', 'true', '0', '-1', '0.5', '1e999', '-1e308', '9007199254740993', '""', '[]', '{}',
  '"__proto__"', '"\\ud800"', '"\\u0000"', '{"__proto__":{"type":"x"}}', '{"toString":1}',
]

/** `words` are those that mean something to the parser. */
function word(dice: Dice, words: readonly string[]): string {
  return dice.pick(words.length === 0 || dice.oneIn(3) ? AWKWARD : words)
}

export function phrase(dice: Dice, words: readonly string[], most = 12): string {
  return dice.some(most, () => word(dice, words)).join('')
}

/** A few words, many times over. */
export function run(dice: Dice, words: readonly string[], length = LARGE): string {
  const unit = dice.oneIn(2) ? word(dice, words) : phrase(dice, words, 3)
  return unit.repeat(Math.ceil(length / unit.length))
}

/** A few edits: a word put in, a part cut out, doubled or moved, or the end lost. */
export function mutate(dice: Dice, original: string, words: readonly string[]): string {
  let text = original
  for (let edits = 1 + dice.size(6); edits > 0; edits--) {
    const at = dice.below(text.length + 1)
    const end = at + dice.size(200)
    const from = dice.below(text.length + 1)
    const [before, part, after] = [text.slice(0, at), text.slice(at, end), text.slice(end)]
    text = dice.pick([
      () => before + word(dice, words) + part + after,
      () => before + phrase(dice, words) + after,
      () => before + after,
      () => before + part + part + after,
      () => before + text.slice(from, from + part.length) + after,
      () => (dice.oneIn(3) ? before : text),
    ])()
  }
  return text
}

/** With a long run somewhere, or two, as of brackets that open and close. */
export function inflate(dice: Dice, text: string, words: readonly string[], size = LARGE): string {
  const at = dice.pick([0, text.length, dice.below(text.length), dice.below(text.length)])
  const second = dice.oneIn(3) ? word(dice, words) + run(dice, words, size / 2) : ''
  const runs = run(dice, words, second ? size / 2 : size) + second
  return (
    text.slice(0, at) +
    (dice.oneIn(2) ? word(dice, words) : '') +
    runs +
    word(dice, words) +
    text.slice(at)
  )
}

export function distort(dice: Dice, text: string, words: string[], large: boolean): string {
  return large ? inflate(dice, text, words) : mutate(dice, text, words)
}

/** Compact JSON with a value or two replaced, so that it gets past the parser to what uses it. */
export function mutateJson(dice: Dice, json: string, words: string[], large: boolean): string {
  const values = leavesOf(json)
  if (values.length === 0) return json
  // Text that is no mere name or id is what gets parsed in its turn.
  const prose = values.filter(({ text }) => /[ \\]/.test(text))
  const { at, text } = dice.pick(prose.length > 0 && dice.oneIn(2) ? prose : values)
  const value: unknown = JSON.parse(text)
  const edited =
    typeof value === 'string' && !dice.oneIn(4)
      ? JSON.stringify(distort(dice, value, words, large))
      : large
        ? hugeValue(dice)
        : dice.pick([...ODD_VALUES, dice.pick(values).text])
  const result = json.slice(0, at) + edited + json.slice(at + text.length)
  return !large && dice.oneIn(3) ? mutateJson(dice, result, words, large) : result
}

function leavesOf(json: string): { at: number; text: string }[] {
  return [...json.matchAll(/"(?:[^"\\]|\\.)*":?|-?\d[\d.e]*|true|false|null/g)]
    .filter(([text]) => !text.endsWith(':'))
    .map(({ 0: text, index }) => ({ at: index, text }))
}

function hugeValue(dice: Dice): string {
  const depth = dice.pick([400, 20_000])
  return dice.pick([
    () => '['.repeat(depth) + ']'.repeat(depth),
    () => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`,
    () => `[${`${dice.pick(ODD_VALUES)},`.repeat(20_000)}0]`,
    () => `{${Array.from({ length: 20_000 }, (_, key) => `"k${key}":1`)}}`,
  ])()
}
