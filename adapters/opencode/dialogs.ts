import type { ScreenDialog } from '../contract'
import { KEYS, withKeys, wordingOf } from '../menu'
import { cellRows, plainRows } from '../screen'

const BAR = /^ *┃/
const BUTTONS = /^( *┃ +)(\S.*?)(?<! ) {4,}(?:ctrl\+f \w+ +)?⇆ select +enter confirm/
const BUTTON = /\S+(?: \S+)*/g
const BACKS_OUT = ['Reject', 'Cancel']

/** A dialog takes the composer's place: a panel that ends in a row of buttons, one highlighted. */
export function readDialog(screen: string): ScreenDialog | null {
  const all = plainRows(screen)
  const foot = all.findLastIndex((row) => BUTTONS.test(row))
  const [line, margin = '', buttons = ''] = BUTTONS.exec(all[foot] ?? '') ?? []
  if (!line) return null
  const rows = all.map((row) => withoutSidebar(row, line.length))
  if (rows.slice(foot + 1).some((row) => row.replace(BAR, '') !== '')) return null

  const cells = cellRows(screen)[foot] ?? []
  const plain = cells[line.length - 1]?.background
  const found = [...buttons.matchAll(BUTTON)]
  const cursor = found.findIndex(({ index }) => cells[margin.length + index]?.background !== plain)
  const top = rows.slice(0, foot).findLastIndex((row) => !BAR.test(row)) + 1
  const panel = rows.slice(top, foot).map((row) => row.replace(BAR, ''))
  const body = panel.slice(panel.findIndex(Boolean))
  const title = /^ *△ (.+)/.exec(body[0] ?? '')?.[1]
  if (cursor === -1 || !title) return null

  const labels = found.map(([label]) => label)
  const options = withKeys(labels, cursor, [KEYS.left, KEYS.right])
  return {
    title,
    text: [...body, line.replace(BAR, '')].join('\n'),
    wording: wordingOf([...body, buttons], -1),
    options,
    cancel: options.find(({ label }) => BACKS_OUT.includes(label))?.key ?? null,
    armed: true,
    purpose: { type: 'unknown' },
  }
}

/** A wide pane has one, after a gap. Characters with no width push a row's end past the panel's. */
function withoutSidebar(row: string, panelWidth: number): string {
  const gap = row.indexOf('  ', panelWidth)
  return gap === -1 ? row : row.slice(0, gap).trimEnd()
}
