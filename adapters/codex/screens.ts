import type { BootScreen, Conversation } from '../contract'
import { type Cell, cellRows, plainRows } from '../screen'
import { readDialog } from './dialogs'
import { opensShadedComposer } from './marks'

export const NO_LOGIN = 'Codex is not logged in. Run `codex login` in a terminal, and start again.'

export const cannotFind = (conversation: string): string =>
  `Codex cannot find conversation ${conversation}. Put its rollout file back, or start fresh.`

const RULE = /^─{8,}/
const PROMPT = '›'
const CHOSEN = /^\s*[›>] \d+\. /
const KEY_HINTS = /\b(enter|esc)\b.* (continue|confirm|skip|back|cancel)\b/i

export function readBootScreen(screen: string): BootScreen {
  const rows = plainRows(screen)
  const box = findComposer(screen)
  if (box) {
    // The composer is drawn before the conversation is loaded, and the status line only after.
    const status = rows[box.end + 1] ?? ''
    return status && !status.includes('for shortcuts') ? { type: 'prompt' } : { type: 'loading' }
  }
  const text = rows.map((row) => row.trim()).filter(Boolean)
  if (text.at(-1)?.startsWith('r retry')) {
    const reason = 'Its conversation is open in another Codex. Close it there, and start again.'
    return { type: 'hopeless', reason }
  }
  if (!KEY_HINTS.test(text.at(-1) ?? '')) return { type: 'loading' }
  if (text.includes('Choose how you want to use Codex.'))
    return { type: 'hopeless', reason: NO_LOGIN }
  return { type: 'dialog', title: readDialog(screen)?.title ?? text[0] ?? 'A dialog' }
}

export function explainExit(screen: string, conversation: Conversation | null): string | null {
  if (conversation && screen.includes('No saved session found')) return cannotFind(conversation.id)
  return /^. Reconnecting to server…/m.test(screen) ? "Codex's app-server ended." : null
}

/** `absent`: a dialog or a picker has the keys. */
export function readComposer(screen: string): 'absent' | 'empty' | 'draft' {
  const box = findComposer(screen)
  if (!box) return 'absent'
  const cells = cellRows(screen).slice(box.first, box.end).flat().slice(PROMPT.length)
  const typed = cells.some(({ character, dim }) => !dim && /\S/.test(character))
  return typed || box.end - box.first > 1 ? 'draft' : 'empty'
}

/** The rows of the composer's text. The status line is the one after `end`. */
interface Box {
  first: number
  end: number
}

function findComposer(screen: string): Box | null {
  const rows = plainRows(screen)
  return findShaded(rows, cellRows(screen)) ?? findRuled(rows)
}

function findShaded(rows: string[], cells: Cell[][]): Box | null {
  const first = rows.findLastIndex((row) => row.startsWith(PROMPT))
  if (!opensShadedComposer(cells[first] ?? [])) return null
  const footer = rows.findIndex((row, at) => at > first && row && !cells[at]?.[0]?.background)
  const last = rows.slice(0, footer === -1 ? undefined : footer).findLastIndex(Boolean)
  return { first, end: last + 1 }
}

/** Past prompts and a dialog's cursor start with the same glyph, but not between two rules. */
function findRuled(rows: string[]): Box | null {
  const end = rows.findLastIndex((row) => RULE.test(row))
  const first = rows.slice(0, Math.max(end, 0)).findLastIndex((row) => RULE.test(row)) + 1
  if (first === 0 || !rows[first]?.startsWith(PROMPT)) return null
  return rows.slice(first).some((row) => CHOSEN.test(row)) ? null : { first, end }
}
