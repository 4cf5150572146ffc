import { clock } from '#shared/time/clock'
import type { Conversation, SessionContext } from '../contract'
import { type Courier, type Handover, held, type OutgoingMessage, type Trace } from '../courier'
import { type Channel, nullIfMissing } from './channel'
import type { Observer } from './observer'
import { mailOf, promptIdFor, type Tickets } from './plugin/tickets'
import { readStore } from './store'
import type { Voice } from './voice'

/** A stored prompt whose turn has not begun by then is one that an interrupt left behind. */
const TURN_BEGINS_MS = 10_000

const PROMPTS = `
  SELECT id FROM message WHERE session_id = ? AND id GLOB 'msg_*_*'
  AND EXISTS (SELECT 1 FROM part WHERE message_id = message.id)`

export interface CourierParts {
  report: SessionContext['report']
  /** Where OpenCode keeps its sessions. */
  store: string
  tickets: Tickets
  channel: Pick<Channel, 'post'>
  observer: Pick<Observer, 'on' | 'look' | 'connected' | 'whereabouts' | 'inTurn' | 'tail'>
  voice(session: string): Promise<Voice>
}

/**
 * Hands over messages by HTTP, which touches neither a draft nor a dialog, and knows no commands.
 * OpenCode accepts a prompt before it stores it, so the receipt is the stored text.
 */
export class HttpCourier implements Courier {
  readonly #parts: CourierParts

  constructor(parts: CourierParts) {
    this.#parts = parts
    const { observer, tickets } = parts
    observer.on('stored', (id) => this.#confirm(mailOf(id)))
    observer.on('opened', () => {
      for (const mail of tickets.taken()) if (this.#isStored(mail, null)) this.#confirm(mail)
    })
  }

  async deliver(message: OutgoingMessage, committing: () => void): Promise<Handover> {
    const { observer, tickets, channel, voice } = this.#parts
    // A look reports, and a report brings the next attempt. So one that must fail does not look.
    const known = this.#hold()
    const session = observer.whereabouts?.session
    if (known || !session) return known ?? held('it has no session yet')
    const spoken = await voice(session).catch(nullIfMissing)
    if (!spoken) return held('its conversation was deleted; clear it')
    await observer.look()
    const hold = this.#hold()
    if (hold) return hold
    if (observer.whereabouts?.session !== session) return this.deliver(message, committing)
    const messageID = promptIdFor(message.id, Date.now())
    committing()
    tickets.issue(messageID)
    const parts = [{ type: 'text', text: message.text }]
    await channel.post(`/session/${session}/prompt_async`, { ...spoken, messageID, parts })
    return { type: 'sent' }
  }

  async trace(id: string, conversation: Conversation | null): Promise<Trace> {
    const { tickets } = this.#parts
    tickets.revoke(id)
    const stored = this.#isStored(id, conversation)
    if (stored) tickets.discard(id)
    if (stored) return 'arrived'
    return stored === null || tickets.taken().includes(id) ? 'unsure' : 'absent'
  }

  #hold(): Handover | null {
    const { connected, inTurn, tail } = this.#parts.observer
    if (!connected) return held('its channel is down')
    if (inTurn) return held('it is in a turn')
    const last = tail.at(-1)?.info
    const retryMs = last?.role === 'user' ? TURN_BEGINS_MS - clock.since(last.time.created) : 0
    return retryMs > 0 ? held('an earlier prompt goes first', retryMs) : null
  }

  /** Null if the record cannot be read. */
  #isStored(mail: string, conversation: Conversation | null): boolean | null {
    const session = conversation?.id ?? this.#parts.observer.whereabouts?.session
    if (!session) return null
    try {
      return readStore(this.#parts.store, session, (store) =>
        store
          .prepare(PROMPTS)
          .all(session)
          .some(({ id }) => mailOf(String(id)) === mail),
      )
    } catch {
      return null
    }
  }

  #confirm(mail: string | null): void {
    if (!mail) return
    this.#parts.report({ type: 'received', message: mail })
    this.#parts.tickets.discard(mail)
  }
}
