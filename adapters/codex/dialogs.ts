import type { ScreenDialog } from '../contract'
import {
  escapeKey,
  type KnownDialog,
  lastParagraph,
  readMenu,
  recognise,
  withoutBlankEnd,
  wordingOf,
} from '../menu'
import { type Cell, cellRows, plainRows } from '../screen'
import { isHighlighted } from './marks'

const CURSOR = /^ *[›>] /
/** Only from the first key on, since hints may be as long as the screen. */
const HINTS = /^(?=(.*?\b(?:enter|esc)\b))\1.* (continue|confirm|select|submit|skip|back|cancel)\b/i
/** A prompt, a reply or a tool call starts with its mark here, and so does the composer's rule. */
const AT_MARGIN = /^[^\s\p{L}↑↓]/u
const PROGRESS = /^ *(Field|Question) \d+\/\d+/
const TRUST = 'Trust this folder?'
/** It follows the plan with no mark between, and the plan's headings are bold too. */
const PLAN = 'Implement this plan?'

const KNOWN: KnownDialog[] = [
  { title: /^Trust this folder\?$/, type: 'grant', trust: 'folder', option: 'Trust and continue' },
  { title: /^Implement this plan\?$/, type: 'plan', option: 'Yes, implement this plan' },
  { title: /^Update available/, type: 'upsell', decline: 'Skip' },
  // Escape would accept the new model.
  { title: /^Meet GPT-/, type: 'upsell', decline: 'Use existing model' },
  { title: /^(Select (Model|Reasoning)|Where should the new conversation run)/, type: 'menu' },
]

/** A dialog takes the composer's place: a list with a highlighted row, and key hints last of all. */
export function readDialog(screen: string): ScreenDialog | null {
  const rows = withoutBlankEnd(plainRows(screen))
  const cursor = rows.findLastIndex((row) => CURSOR.test(row))
  if (cursor === -1 || rows.slice(cursor + 1).some((row) => AT_MARGIN.test(row))) return null
  const paragraph = lastParagraph(rows)
  const foot = paragraph > cursor ? paragraph : rows.length - 1
  const hints = wordingOf(rows.slice(foot), -1)
  if (foot === cursor || !HINTS.test(hints)) return null
  const cells = cellRows(screen)
  if (!isHighlighted(cells[cursor] ?? [])) return null

  const top = firstRow(rows, cells, cursor)
  const body = rows.slice(top, foot)
  const heading = body.find((row) => !PROGRESS.test(row))?.trim() ?? ''
  const asksTrust = heading === 'Folder access' && body.some((row) => row.includes(TRUST))
  const title = body.some((row) => row.trim() === PLAN) ? PLAN : heading
  return recognise(
    {
      title: asksTrust ? TRUST : title,
      text: rows.slice(top).join('\n'),
      wording: wordingOf(body, cursor - top),
      options: readMenu(body, cursor - top),
      cancel: escapeKey(hints),
      armed: true,
    },
    KNOWN,
  )
}

/** No edge is drawn, so it starts at the first bold row after the conversation's last entry. */
function firstRow(rows: string[], cells: Cell[][], cursor: number): number {
  const entry = rows.slice(0, cursor).findLastIndex((row) => AT_MARGIN.test(row))
  const after = entry === -1 ? 0 : rows.indexOf('', entry)
  const candidates = rows
    .map((_, index) => index)
    .filter((index) => index >= Math.max(after, entry + 1) && index < cursor && rows[index])
  const isBold = (index: number): boolean =>
    cells[index]?.find(({ character }) => character !== ' ')?.bold ?? false
  const isTip = (index: number): boolean => /^ *Tip: /.test(rows[index] ?? '')
  return candidates.find((index) => isBold(index) && !isTip(index)) ?? candidates[0] ?? cursor
}
