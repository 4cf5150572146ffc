import type { Trust } from '#shared/peer'
import type { DialogKey, DialogOption, ScreenDialog } from './contract'

export const KEYS = {
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  enter: '\r',
  escape: '\x1b',
  space: ' ',
  shiftTab: '\x1b[Z',
}

const NUMBER = /^\d+\. /
const CHECKBOX = /^\[.\] /
/** In some dialogs Escape confirms, so it counts as Cancel only on the dialog's own word. */
const ESCAPE_CANCELS =
  /(?<!\/)\besc (to )?(cancel|(go )?back|skip|exit|close|dismiss|reject|disable|interrupt)\b/i

/** The options of a list with one to a row, around the row whose first character is the cursor. */
export function readMenu(rows: string[], cursorRow: number): DialogOption[] {
  const gutter = (rows[cursorRow] ?? '').search(/\S/)
  const items = rows.map((row, index) => {
    // The gutter also holds scroll arrows, and a tick may follow it.
    const bare = index === cursorRow ? row.replace(/\S/, ' ') : row.replace(/^( *)[↑↓] /, '$1  ')
    const text = bare.replace(/^( *)✔ /, '$1  ')
    return { index, column: text.search(/\S/), text: text.trim() }
  })
  const current = items[cursorRow]
  if (!current?.text) return []
  const numbered = NUMBER.test(current.text)
  // Blank rows may part numbered options, but they end a list that has no numbers.
  const outside = ({ column }: typeof current): boolean =>
    column === -1 ? !numbered : column <= gutter
  const before = items.slice(0, cursorRow + 1)
  const one = before.findLastIndex(
    ({ text, column }) => column === current.column && /^1\. /.test(text),
  )
  const first = Math.max(before.findLastIndex(outside) + 1, one)
  const end = items.findIndex((item) => item.index > cursorRow && outside(item))
  const list = items.slice(first, end === -1 ? undefined : end)
  // A deeper row describes the option above it, but for the button under a list of checkboxes.
  const ticks = !numbered && list.some(({ text }) => CHECKBOX.test(text))
  const options = list.filter(
    ({ text, column }) => ticks || (column === current.column && NUMBER.test(text) === numbered),
  )
  const labels = options.map(({ text }) => text.replace(NUMBER, '').split(/ {2,}/)[0] ?? '')
  return withKeys(labels, options.indexOf(current), [KEYS.up, KEYS.down])
}

/** Arrows and then Enter, because a digit acts at once in some lists and does nothing in others. */
export function withKeys(
  labels: string[],
  cursor: number,
  [back, forth]: [string, string],
): DialogOption[] {
  /** By label, how many copies of it there have been. */
  const taken = new Map<string, number>()
  return labels.map((text, index) => {
    let [label, copies] = [text, taken.get(text) ?? 1]
    while (taken.has(label)) label = `${text} (${++copies})`
    taken.set(label, 1).set(text, copies)
    if (index !== cursor)
      return { label, key: { bytes: index < cursor ? back : forth, final: false } }
    return { label, key: { bytes: CHECKBOX.test(text) ? KEYS.space : KEYS.enter, final: true } }
  })
}

export function escapeKey(hints: string): DialogKey | null {
  return ESCAPE_CANCELS.test(hints) ? { bytes: KEYS.escape, final: true } : null
}

/** The words of these rows, the same at any width and wherever the cursor is. */
export function wordingOf(rows: string[], cursorRow: number): string {
  return rows
    .map((row, index) => (index === cursorRow ? row.replace(/\S/, '') : row))
    .join(' ')
    .replace(/[─╌]{8,}/g, '')
    .replace(/\s+/g, ' ')
    .trim()
}

/** The row at which the last paragraph starts. `rows` has no blank ones at its end. */
export function lastParagraph(rows: string[]): number {
  return rows.lastIndexOf('') + 1
}

export function withoutBlankEnd(rows: string[]): string[] {
  return rows.slice(0, rows.findLastIndex(Boolean) + 1)
}

export type KnownDialog = { title: RegExp } & (
  | { type: 'menu' }
  | { type: 'upsell'; decline: string }
  | { type: 'plan'; option: string }
  | { type: 'grant'; trust: keyof Trust; option: string }
)

/** A known title whose option is missing may mean something else by now, so it stays unknown. */
export function recognise(dialog: Omit<ScreenDialog, 'purpose'>, all: KnownDialog[]): ScreenDialog {
  const known = all.find(({ title }) => title.test(dialog.title))
  const keyOf = (wanted: string): DialogKey | undefined =>
    dialog.options.find(({ label }) => label === wanted)?.key
  if (known?.type === 'menu') return { ...dialog, purpose: { type: 'menu' } }
  if (known?.type === 'grant' && keyOf(known.option))
    return { ...dialog, purpose: { type: 'grant', trust: known.trust, option: known.option } }
  if (known?.type === 'plan' && keyOf(known.option) && dialog.cancel)
    return { ...dialog, purpose: { type: 'plan', option: known.option } }
  const cancel = known?.type === 'upsell' && keyOf(known.decline)
  if (cancel) return { ...dialog, cancel, purpose: { type: 'upsell' } }
  return { ...dialog, purpose: { type: 'unknown' } }
}
