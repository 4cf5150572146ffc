import type { BootScreen } from '../contract'
import { plainRows } from '../screen'
import { findComposer, RULE } from './composer'

const CURSOR = /^\s+❯ /
const AWAITS_KEY =
  /enter to (confirm|continue|select)|esc to (cancel|exit|go back)|press (enter|any key)|\[y\/n\]|\(y\/n\)/i

const NO_LOGIN =
  'Claude Code is not logged in. Run `claude` in a terminal, log in, and start again.'

export function readBootScreen(screen: string): BootScreen {
  const rows = plainRows(screen)
  const box = findComposer(rows)
  if (box) {
    // Only the rows next to the composer: a resumed conversation above it can say anything.
    const footer = [rows[box.first - 2], ...rows.slice(box.end)].join('\n')
    return /Not logged in ·/.test(footer)
      ? { type: 'hopeless', reason: NO_LOGIN }
      : { type: 'prompt' }
  }
  const dialog = rows.slice(rows.findLastIndex((row) => RULE.test(row)) + 1).filter(Boolean)
  if (dialog.some((row) => row.includes('Select login method'))) {
    return { type: 'hopeless', reason: NO_LOGIN }
  }
  if (!AWAITS_KEY.test(dialog.slice(-2).join(' ')) && !dialog.some((row) => CURSOR.test(row))) {
    return { type: 'loading' }
  }
  const title = dialog.find((row) => /\p{L}/u.test(row))?.trim() ?? 'A dialog'
  return { type: 'dialog', title }
}
