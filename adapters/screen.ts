import { withoutTrailing } from '#shared/visible-text'

/** A character on a captured screen, with the attributes that tell what part it plays. */
export interface Cell {
  character: string
  bold: boolean
  dim: boolean
  inverse: boolean
  /** Its SGR parameters, or '' for the terminal's own. */
  background: string
}

const SEQUENCE = /\x1b\[([\d;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x0e\x0f]/g
const BACKGROUND = /^(4[0-8]|10[0-7])$/

/** The rows of a capture, without its styles and trailing blanks. */
export function plainRows(screen: string): string[] {
  return screen
    .replace(SEQUENCE, '')
    .split('\n')
    .map((row) => withoutTrailing(row, ' '))
}

/** The same rows as cells. A capture carries attributes over from one row to the next. */
export function cellRows(screen: string): Cell[][] {
  let row: Cell[] = []
  const rows = [row]
  const pen = { bold: false, dim: false, inverse: false, background: '' }
  const print = (text: string): void => {
    const { bold, dim, inverse, background } = pen
    for (const character of text) {
      if (character !== '\n') row.push({ character, bold, dim, inverse, background })
      else {
        row = []
        rows.push(row)
      }
    }
  }
  let printed = 0
  for (const { 0: sequence, 1: codes, index } of screen.matchAll(SEQUENCE)) {
    print(screen.slice(printed, index))
    printed = index + sequence.length
    if (codes !== undefined) applyStyle(pen, codes.split(';'))
  }
  print(screen.slice(printed))
  return rows
}

function applyStyle(pen: Omit<Cell, 'character'>, codes: string[]): void {
  for (let index = 0; index < codes.length; index++) {
    const code = Number(codes[index])
    const first = index
    // A colour's own numbers are not attributes: `38;5;2` is green, not dim.
    if (code === 38 || code === 48 || code === 58) index += codes[index + 1] === '5' ? 2 : 4
    if (code === 0 || code === 49) pen.background = ''
    else if (BACKGROUND.test(String(code))) pen.background = codes.slice(first, index + 1).join(';')
    if (code === 0 || code === 1 || code === 22) pen.bold = code === 1
    if (code === 0 || code === 2 || code === 22) pen.dim = code === 2
    if (code === 0 || code === 7 || code === 27) pen.inverse = code === 7
  }
}
