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
const TOKEN = new RegExp(`${SEQUENCE.source}|(?<character>[^])`, 'gu')

/** The rows of a capture, without its styles and trailing blanks. */
export function plainRows(screen: string): string[] {
  return screen
    .replace(SEQUENCE, '')
    .split('\n')
    .map((row) => row.replace(/ +$/, ''))
}

/** The same rows as cells. A capture carries attributes over from one row to the next. */
export function cellRows(screen: string): Cell[][] {
  const rows: Cell[][] = [[]]
  const pen = { bold: false, dim: false, inverse: false, background: '' }
  for (const token of screen.matchAll(TOKEN)) {
    const character = token.groups?.character
    if (character === '\n') rows.push([])
    else if (character) rows.at(-1)?.push({ character, ...pen })
    else if (token[1] !== undefined) applyStyle(pen, token[1].split(';'))
  }
  return rows
}

function applyStyle(pen: Omit<Cell, 'character'>, codes: string[]): void {
  for (let index = 0; index < codes.length; index++) {
    const code = Number(codes[index])
    const first = index
    // A colour's own numbers are not attributes: `38;5;2` is green, not dim.
    if (code === 38 || code === 48 || code === 58) index += codes[index + 1] === '5' ? 2 : 4
    if (code === 0 || code === 49) pen.background = ''
    else if (/^(4[0-8]|10[0-7])$/.test(String(code)))
      pen.background = codes.slice(first, index + 1).join(';')
    if (code === 0 || code === 1 || code === 22) pen.bold = code === 1
    if (code === 0 || code === 2 || code === 22) pen.dim = code === 2
    if (code === 0 || code === 7 || code === 27) pen.inverse = code === 7
  }
}
