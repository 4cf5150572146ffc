/** A run of ordinary text, or one hidden character spelled out as `U+202E`. */
export interface TextRun {
  text: string
  hidden: boolean
}

// Everything that draws nothing, moves the cursor, reorders text or poses as a space.
// Line feeds, tabs and plain spaces mean what they look like.
export const HIDDEN =
  /((?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u

/** Splits text so that a reader sees every character that a program would. */
export function visibleRuns(text: string): TextRun[] {
  return text
    .split(HIDDEN)
    .map((part, index) =>
      index % 2 === 1 ? { text: spell(part), hidden: true } : { text: part, hidden: false },
    )
    .filter((run) => run.text !== '')
}

/** The same for plain text, with each hidden character as `<U+202E>`. */
export function visibleText(text: string): string {
  return visibleRuns(text)
    .map((run) => (run.hidden ? `<${run.text}>` : run.text))
    .join('')
}

/** The start of a text on one line, with an ellipsis where it is cut. */
export function excerpt(text: string, length: number): string {
  const characters = [
    ...text
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, length * 2 + 2),
  ]
  return characters.length > length
    ? `${characters.slice(0, length - 1).join('')}…`
    : characters.join('')
}

export function withFullStop(text: string): string {
  return text.endsWith('.') ? text : `${text}.`
}

/** A pattern that ends in `+$` would try again from each character of every earlier run. */
export function withoutTrailing(text: string, character: string): string {
  let end = text.length
  while (text[end - 1] === character) end--
  return text.slice(0, end)
}

export function spell(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`
}

/** What a program printed for a terminal, without its colours, and with each redrawn line on its own. */
export function plainOutput(text: string): string {
  return visibleText(text.replace(/\x1b\[[\d;?]{0,40}[A-Za-z]/g, '').replace(/\r\n?/g, '\n'))
}
