import type { Correspondence, Heading } from './message'
import { OWNER } from './peer'
import type { Client } from './protocol/client'
import type { Refusal } from './refusal'
import { excerpt } from './visible-text'

const EXCERPT_LENGTH = 160

export type Unread = Correspondence['latest']

export function isUnread({ recipient, status }: Heading): boolean {
  return recipient === OWNER && (status === 'queued' || status === 'delivering')
}

/** Tells of the mail that waits for the owner, oldest first: once it is known, and at each change. */
export function followUnread(client: Client, tell: (unread: Unread[]) => void): void {
  const unread = new Map<string, Unread>()
  /** A change may overtake the answer that it outdates, so it waits here for that answer. */
  let early: Unread[] | null = []
  const note = (messages: Unread[]): void => {
    for (const message of messages) {
      if (isUnread(message)) unread.set(message.id, message)
      else unread.delete(message.id)
    }
    tell([...unread.values()])
  }
  client.on('message.changed', ({ body, ...heading }) => {
    if (heading.recipient !== OWNER) return
    const message = { ...heading, excerpt: excerpt(body, EXCERPT_LENGTH) }
    if (early) early.push(message)
    else note([message])
  })
  client.on('fleet.reset', async () => {
    early ??= []
    // Without an engine, what was told last stands until the next connection.
    const waiting = await client
      .call('mail.unread', {})
      .catch((error: Refusal) => (error.code === 'no-engine' ? null : []))
    const changed = early ?? []
    early = null
    if (!waiting) return
    unread.clear()
    note([...waiting, ...changed])
  })
}
