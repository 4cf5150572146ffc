import { flushSync } from 'react-dom'
import { create } from 'zustand'
import type { Correspondence, Heading, Party } from '#shared/message'
import { OWNER } from '#shared/peer'
import { engine } from '../bridge'
import { toast, toastError } from '../state/toasts'
import { showTab } from '../state/view'
import { type Pair, pairOf } from './conversations'

export const CONVERSATIONS_ID = 'conversations'
export const WRITE_BOX_ID = 'write-box'

/** As many as `mail.markRead` takes at once. */
const MOST_MARKED = 1000

interface Mail {
  /** Null until the first answer. Only `follow.ts` writes this and the next three. */
  correspondences: Correspondence[] | null
  parties: Party[]
  unread: Heading[]
  failure: string | null
  /** The conversation that is shown in place of the map. */
  open: Pair | null
  /** The ids of the parties that are selected on the map. */
  chosen: string[]
  query: string
  /** The search of all mail that is shown in place of both. Each new object searches afresh. */
  search: { text: string } | null
}

export const useMail = create<Mail>(() => ({
  correspondences: null,
  parties: [],
  unread: [],
  failure: null,
  open: null,
  chosen: [],
  query: '',
  search: null,
}))

export function useUnreadCount(): number {
  return useMail((mail) => mail.unread.length)
}

/** With no pair, it shows the map. */
export function showMail(open: Pair | null): void {
  useMail.setState({ open, search: null })
  showTab('mail')
}

/** An empty filter also ends the search. */
export function setQuery(query: string): void {
  useMail.setState(query.trim() ? { query } : { query, search: null })
}

export function searchAllMail(): void {
  const text = useMail.getState().query.trim()
  if (text) useMail.setState({ open: null, search: { text } })
}

export function showMailFrom(sender: string): void {
  useMail.setState({ chosen: [], query: '' })
  showMail(pairOf(OWNER, sender))
}

export function showNextUnread(): void {
  const [oldest] = useMail.getState().unread
  if (oldest) showMailFrom(oldest.sender)
  else toast('confirmation', 'You have no unread mail.')
}

export function focusWriteBox(control: 'input' | 'textarea'): void {
  document.querySelector<HTMLElement>(`#${WRITE_BOX_ID} ${control}`)?.focus()
}

export function writeMessage(): void {
  flushSync(() => showMail(null))
  focusWriteBox('input')
}

export function markRead(messages: Heading[]): void {
  for (let start = 0; start < messages.length; start += MOST_MARKED) {
    const ids = messages.slice(start, start + MOST_MARKED).map(({ id }) => id)
    engine.call('mail.markRead', { ids }).catch(toastError)
  }
}

export function markAllRead(): void {
  markRead(useMail.getState().unread)
}
