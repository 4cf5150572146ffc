import type { Trust } from '#shared/peer'
import type { BootScreen } from '../contract'
import { cellRows, plainRows } from '../screen'

const RULE = /^─{8,}/
/** Past prompts and dialog cursors use the same glyph, but with a plain space after it. */
const COMPOSER = '❯\u00a0'
const CURSOR = /^\s+❯ /
const AWAITS_KEY =
  /enter to (confirm|continue|select)|esc to (cancel|exit|go back)|press (enter|any key)|\[y\/n\]|\(y\/n\)/i

const KEYS = { up: '\x1b[A', down: '\x1b[B', enter: '\r' }

/** Their cursor starts on the refusal and digits do nothing, so the option is found by its label. */
const GRANTS: { title: RegExp; option: RegExp; trust: keyof Trust }[] = [
  { title: /^Trust this folder\?$/, option: /^Yes, I trust this folder$/, trust: 'folder' },
  { title: /^New MCP server found/, option: /^Use this MCP server$/, trust: 'mcp' },
  {
    title: /^Allow external CLAUDE\.md/,
    option: /^Yes, allow external imports$/,
    trust: 'imports',
  },
]

const NO_LOGIN =
  'Claude Code is not logged in. Run `claude` in a terminal, log in, and start again.'

export type Composer =
  /** A dialog, a picker or shell mode has taken its place. */
  | { state: 'absent' }
  | { state: 'empty' }
  /** `stashed`: the one place where Claude can set a draft aside is taken. */
  | { state: 'draft'; text: string; stashed: boolean }

export function readComposer(screen: string): Composer {
  const rows = plainRows(screen)
  const box = findComposer(rows)
  if (!box) return { state: 'absent' }
  const cells = cellRows(screen).slice(box.first, box.end).flat().slice(COMPOSER.length)
  // A suggestion is dim but for its first character, which is under the inverse cursor.
  const suggested = cells.some((cell) => cell.dim && /\S/.test(cell.character))
  const typed = cells.filter((cell) => !cell.dim && !(suggested && cell.inverse))
  const text = typed
    .map((cell) => cell.character)
    .join('')
    .trim()
  if (text === '') return { state: 'empty' }
  const around = rows.slice(Math.max(0, box.first - 2), box.first).concat(rows.slice(box.end))
  return { state: 'draft', text, stashed: around.some((row) => /\bstashed\b/.test(row)) }
}

function findComposer(rows: string[]): { first: number; end: number } | null {
  const first = rows.findLastIndex(
    (row, index) => row.startsWith(COMPOSER) && RULE.test(rows[index - 1] ?? ''),
  )
  const end = rows.findIndex((row, index) => index > first && RULE.test(row))
  return first === -1 || end === -1 ? null : { first, end }
}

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
  return { type: 'dialog', title, accept: nextKey(title, dialog) }
}

function nextKey(title: string, dialog: string[]): { trust: keyof Trust; key: string } | null {
  const grant = GRANTS.find((candidate) => candidate.title.test(title))
  const cursor = dialog.findLastIndex((row) => CURSOR.test(row))
  const wanted = dialog.findLastIndex((row) => grant?.option.test(row.replace(CURSOR, '').trim()))
  if (!grant || cursor === -1 || wanted === -1) return null
  const key = wanted === cursor ? KEYS.enter : wanted < cursor ? KEYS.up : KEYS.down
  return { trust: grant.trust, key }
}
