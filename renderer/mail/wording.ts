import { type Heading, isOwed, type MailControl, type Party } from '#shared/message'
import { OWNER } from '#shared/peer'
import { isUnread } from '#shared/unread'
import { nameFor } from './conversations'

/** A longer list of names is cut short with a count. */
const MOST_NAMED = 5

export const CONTROLS: Record<MailControl, string> = {
  clear: 'Clear the conversation',
  compact: 'Compact the conversation',
}

interface Standing {
  state: Heading['status'] | 'unread' | 'owed'
  words: string
}

export function statusOf(message: Heading): Standing {
  const { status, recipient } = message
  if (isUnread(message)) return { state: 'unread', words: 'unread' }
  return { state: status, words: status === 'delivered' && recipient === OWNER ? 'read' : status }
}

/** A party that has been removed owes no result. */
export function excusingGone(message: Heading, parties: Party[]): Heading {
  const there = parties.some(({ id }) => id === message.recipient)
  return there ? message : { ...message, wantsResult: false }
}

export function standingOfCopy(copy: Heading): Standing {
  if (copy.answeredBy !== null) return { state: 'delivered', words: 'answered' }
  if (isOwed(copy) && copy.status === 'delivered') return { state: 'owed', words: 'owes a result' }
  return statusOf(copy)
}

export function describeOwing(copies: Heading[]): string {
  const names = copies.map(({ recipient, to }) => nameFor(recipient, to))
  const rest = names.length - MOST_NAMED
  const listed = rest > 1 ? [...names.slice(0, MOST_NAMED), `${rest} more`] : names
  const verb = names.length === 1 && copies[0]?.recipient !== OWNER ? 'owes' : 'owe'
  return `${new Intl.ListFormat('en-GB').format(listed)} ${verb} a result`
}

export function describeCopies(copies: Heading[]): string {
  const count = (test: (copy: Heading) => boolean): number => copies.filter(test).length
  const owing = copies.filter(isOwed)
  const failed = count(({ status }) => status === 'failed')
  return [
    `Sent to ${copies.length}`,
    copies.some(({ wantsResult }) => wantsResult)
      ? `${count(({ answeredBy }) => answeredBy !== null)} answered`
      : `${count(({ status }) => status === 'delivered')} delivered`,
    failed > 0 && `${failed} failed`,
    owing.length > 0 && describeOwing(owing),
  ]
    .filter(Boolean)
    .join(' · ')
}
