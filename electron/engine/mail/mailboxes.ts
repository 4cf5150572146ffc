import type { Message } from '#shared/message'
import { OWNER } from '#shared/peer'
import type { Result } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import type { Dispatch } from './dispatch'
import { type Entry, isOpen } from './entry'
import type { Ledger } from './ledger'
import type { MailStore } from './store'

const DEFAULT_LEASE_SECONDS = 300
/** Bodies are large, and a mailbox that nobody empties is long. */
const MAX_PEEKED = 200

/** For recipients that fetch their own mail. A claim and a courier share the one lease. */
export class Mailboxes {
  readonly #store: MailStore
  readonly #ledger: Ledger
  readonly #dispatch: Dispatch

  constructor(store: MailStore, ledger: Ledger, dispatch: Dispatch) {
    this.#store = store
    this.#ledger = ledger
    this.#dispatch = dispatch
  }

  peek(recipient: string): Message[] {
    const letters = this.#letters(recipient).slice(0, MAX_PEEKED)
    return letters.map((entry) => this.#store.withBody(entry))
  }

  claim(recipient: string, seconds = DEFAULT_LEASE_SECONDS): Result<'mailbox.claim'> {
    if (this.#dispatch.line(recipient).inHand) return null
    const [next] = this.#letters(recipient)
    return next ? this.#ledger.claim(next, seconds * 1000) : null
  }

  ack(caller: string, token: string): Message {
    const entry = this.#store.leasedWith(token)
    if (entry && (caller === OWNER || caller === entry.recipient))
      return this.#ledger.deliver(entry.id)
    throw new Refusal(
      'conflict',
      'That is not the token of a lease of yours, or the lease has run out. Claim the message again.',
    )
  }

  markRead(ids: readonly string[]): void {
    for (const id of ids) {
      const entry = this.#store.find(id)
      if (entry?.recipient === OWNER && isOpen(entry)) this.#ledger.deliver(id)
    }
  }

  #letters(recipient: string): Entry[] {
    return this.#dispatch.line(recipient).unheld.filter(({ control }) => !control)
  }
}
