import type { Trust } from '#shared/peer'
import type { BootScreen } from '../contract'
import { plainRows } from '../screen'
import { findComposer, RULE } from './composer'

const CURSOR = /^\s+❯ /
const AWAITS_KEY =
  /enter to (confirm|continue|select)|esc to (cancel|exit|go back)|press (enter|any key)|\[y\/n\]|\(y\/n\)/i

const KEYS = { up: '\x1b[A', down: '\x1b[B', enter: '\r' }

/** Their cursor starts on the refusal and digits do nothing, so the option is found by its label. */
const GRANTS: { title: RegExp; option: RegExp; trust: keyof Trust }[] = [
  { title: /^Trust this folder\?$/, option: /^Yes, I trust this folder$/, trust: 'folder' },
  { title: /^\d+ new MCP servers found/, option: /^Enable selected$/, trust: 'mcp' },
  { title: /^New MCP server found/, option: /^Use this MCP server$/, trust: 'mcp' },
  {
    title: /^Allow external CLAUDE\.md/,
    option: /^Yes, allow external imports$/,
    trust: 'imports',
  },
]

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
