import { excerpt, visibleText } from '#shared/visible-text'
import { type Matter, waits } from './matters'

/** Desktops cut a notification at about this size. */
const MAX_LINES = 4
const BODY_LENGTH = 160
const LINE_LENGTH = 60

export interface NotificationText {
  title: string
  body: string
}

/** Such as "2 waiting, 1 finished". Empty when there is nothing. */
export function tally(matters: readonly Matter[]): string {
  const waiting = matters.filter(waits).length
  const unread = matters.filter(({ kind }) => kind === 'mail').length
  const finished = matters.length - waiting - unread
  return [
    waiting && `${waiting} waiting`,
    finished && `${finished} finished`,
    unread && `${unread} unread`,
  ]
    .filter(Boolean)
    .join(', ')
}

export function lineOf(matter: Matter): string {
  const { peer, wish, text } = matter
  if (!text.trim()) return `${peer.name} ${wish}`
  return `${peer.name}: ${visibleText(excerpt(text, LINE_LENGTH))}`
}

/** The title holds nothing that an agent wrote. */
export function notificationText(matters: readonly Matter[]): NotificationText {
  const [first] = matters
  if (first && matters.length === 1) {
    const body = visibleText(excerpt(first.text, BODY_LENGTH))
    return { title: `${first.peer.name} ${first.wish}`, body }
  }
  const lines = matters.map((matter) =>
    matter.kind === 'finished' ? `${matter.peer.name} ${matter.wish}` : lineOf(matter),
  )
  const listed = lines.length > MAX_LINES ? lines.slice(0, MAX_LINES - 1) : lines
  const rest = lines.length - listed.length
  return {
    title: tally(matters),
    body: [...listed, ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n'),
  }
}

export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/** A lone `&` marks a mnemonic. Electron itself doubles `_`, which does that on Linux. */
export function escapeMenuLabel(text: string): string {
  return text.replaceAll('&', '&&')
}
