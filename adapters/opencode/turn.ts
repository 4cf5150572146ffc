import type { SessionEvent } from '../contract'
import { withoutEnvelope } from '../envelope'
import { type Failure, INTERRUPTED, type ServerEvent } from './api'
import { REVOKED } from './plugin/tickets'

/** Reads from the events what was last said in the peer's session, and how its turn ended. */
export class Turn {
  /** The prompt that is stored, but that no reply has begun to answer. */
  unanswered: string | null = null
  failure: Failure | null = null
  #prompt: string | null = null
  #reply: { id: string; text: string } | null = null

  take(event: ServerEvent, session: string): SessionEvent | null {
    if (sessionOf(event) !== session) return null
    switch (event.type) {
      case 'message.updated': {
        const { id, role, parentID, summary } = event.properties.info
        if (role === 'user') this.#prompt = id
        else if (summary !== true && id !== this.#reply?.id) this.#reply = { id, text: '' }
        if (parentID === this.unanswered) this.unanswered = null
        return null
      }
      case 'message.part.updated': {
        const { messageID, type, text = '', synthetic, ignored } = event.properties.part
        if (type !== 'text' || synthetic || ignored) return null
        if (messageID === this.#reply?.id) this.#reply.text = text
        if (messageID !== this.#prompt) return null
        this.unanswered = messageID
        this.failure = null
        return { type: 'prompted', text: withoutEnvelope(text) }
      }
      case 'session.error': {
        const { error } = event.properties
        // That copy began no turn, and the one that took its place may be in one.
        if (error.data?.message?.includes(REVOKED)) return null
        this.failure = error.name === INTERRUPTED ? null : error
        this.unanswered = null
        this.#reply = null
        return null
      }
      case 'session.status': {
        if (event.properties.status.type !== 'idle') {
          this.failure = null
          return null
        }
        const text = this.#reply?.text
        this.unanswered = null
        this.#reply = null
        return text ? { type: 'replied', text } : null
      }
      default:
        return null
    }
  }
}

function sessionOf(event: ServerEvent): string | null {
  if (!('properties' in event)) return null
  const { properties } = event
  if ('info' in properties) return properties.info.sessionID
  return 'part' in properties ? properties.part.sessionID : properties.sessionID
}
