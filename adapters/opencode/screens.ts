import type { BootScreen } from '../contract'
import { plainRows } from '../screen'

const COMPOSER_EDGE = /^\s*╹|ctrl\+p commands/
const LOGO = /█▀▀█ █▀▀█ █▀▀█|Ask anything/

export function readView(screen: string): 'loading' | 'home' | 'session' {
  const rows = plainRows(screen)
  if (!rows.some((row) => COMPOSER_EDGE.test(row))) return 'loading'
  return rows.some((row) => LOGO.test(row)) ? 'home' : 'session'
}

/** OpenCode has no boot dialogs that grant anything. */
export function readBootScreen(screen: string): BootScreen {
  return { type: readView(screen) === 'loading' ? 'loading' : 'prompt' }
}

const BAR = '┃'
const PLACEHOLDER = /^Ask anything… ".*"$/

/**
 * The composer is the last block with a bar at its left: a blank row, the text, a blank row and
 * the agent's name. Its lower edge, which a see-through theme leaves out, ends before the sidebar.
 */
export function readComposer(screen: string): 'absent' | 'empty' | 'draft' {
  if (readView(screen) === 'loading') return 'absent'
  const rows = plainRows(screen)
  const last = rows.findLastIndex((row) => row.trimStart().startsWith(BAR))
  const left = rows[last]?.indexOf(BAR)
  if (left === undefined) return 'absent'
  const width = /╹▀+/.exec(rows[last + 1] ?? '')?.[0].length ?? Number.POSITIVE_INFINITY
  const first = rows.slice(0, last).findLastIndex((row) => row[left] !== BAR) + 1
  const lines = rows.slice(first, last).map((row) => row.slice(left + 1, left + width).trim())
  return lines.some((line) => line && !PLACEHOLDER.test(line)) ? 'draft' : 'empty'
}
