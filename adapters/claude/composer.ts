import { cellRows, plainRows } from '../screen'

export const RULE = /^─{8,}/
/** Past prompts and dialog cursors use the same glyph, but with a plain space after it. */
const PROMPT = '❯\u00a0'
/** The full-screen display puts this in place of the first rows of a tall draft. */
const MORE_ABOVE = /^─+ ↑ \d+ more/
const MODE_FOOTER = /(⏸|⏵⏵) [\w ]+ on\b/
/** The composer is still drawn above these, but keys go elsewhere. */
const TAKES_THE_KEYS =
  /search prompts:|no matching prompt|is suspended|esc to cancel|enter to (confirm|select)/i

export type Composer =
  /** A dialog, a picker, a search or shell mode has the keys. */
  | { state: 'absent' }
  | { state: 'empty' }
  /** `stashed`: the one place where Claude can set a draft aside is taken. */
  | { state: 'draft'; text: string; stashed: boolean }

export function readComposer(screen: string): Composer {
  const rows = plainRows(screen)
  const box = findComposer(rows)
  if (!box) return { state: 'absent' }
  const cells = cellRows(screen).slice(box.first, box.end).flat().slice(PROMPT.length)
  // A suggestion is dim but for its first character, which is under the inverse cursor.
  const suggested = cells.some((cell) => cell.dim && /\S/.test(cell.character))
  const typed = cells.filter((cell) => !cell.dim && !(suggested && cell.inverse))
  const text = typed
    .map((cell) => cell.character)
    .join('')
    .trim()
  // Blank rows are a draft too, and may be the end of one whose text is off the screen.
  if (text === '' && box.end - box.first === 1) return { state: 'empty' }
  if (text === '' && suggested) return { state: 'empty' }
  return { state: 'draft', text, stashed: hasStash(screen) }
}

export function hasStash(screen: string): boolean {
  const rows = plainRows(screen)
  const box = findComposer(rows)
  if (!box) return false
  const around = rows.slice(Math.max(0, box.first - 2), box.first).concat(rows.slice(box.end))
  return around.some((row) => /\bdraft stashed\b/.test(row))
}

/**
 * The composer's rows. It is found from its bottom rule, because the top one may hold the
 * session's name, and a tall draft pushes both that and the prompt glyph out of sight.
 */
export function findComposer(rows: string[]): { first: number; end: number } | null {
  let moded = false
  for (let end = rows.length - 1; end > 0; end--) {
    const below = rows[end + 1] ?? ''
    if (TAKES_THE_KEYS.test(below)) return null
    moded ||= MODE_FOOTER.test(below)
    if (!RULE.test(rows[end] ?? '')) continue
    const above = rows.slice(0, end).findLastIndex((row) => row !== '' && !row.startsWith('  '))
    const row = rows[above]
    if (row?.startsWith(PROMPT)) return { first: above, end }
    const cutOff = row === undefined || MORE_ABOVE.test(row)
    if (cutOff && moded) return { first: above + 1, end }
  }
  return null
}

/** In Claude's vim mode, the first Escape only leaves insert mode. */
export function isInserting(screen: string): boolean {
  const rows = plainRows(screen)
  const box = findComposer(rows)
  return box !== null && rows.slice(box.end).some((row) => row.includes('-- INSERT --'))
}
