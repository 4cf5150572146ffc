import { EventEmitter, once } from 'node:events'
import { isAgent } from '#adapters/registry'
import type { Heading, Letter, Message, Party } from '#shared/message'
import type { Card } from '#shared/parcel'
import { OWNER } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import type { Fleet } from '../fleet/fleet'
import { newId } from '../ids'
import type { Directory } from './directory'
import type { Dispatch } from './dispatch'
import type { Intake } from './intake'
import type { Ledger } from './ledger'
import type { Hold } from './line'
import type { MailStore } from './store'

/** How long a start waits for its task to be taken. The task goes on waiting afterwards. */
const TASK_MS = 120_000

interface PostParts {
  store: MailStore
  ledger: Ledger
  intake: Intake
  dispatch: Dispatch
  directory: Directory
  fleet: Fleet
}

/** The mail, as the engine's other features see it. `changed` is also said of a new message. */
export class PostOffice extends EventEmitter<{ changed: [Message] }> {
  readonly #parts: PostParts

  constructor(parts: PostParts) {
    super()
    this.setMaxListeners(0)
    this.#parts = parts
    parts.store.on('changed', (message) => this.emit('changed', message))
  }

  /** Once running peers are found again: delivers what waits, and wakes those that it is for. */
  begin(): void {
    this.#parts.dispatch.begin()
  }

  /** `sender` is a party's id. Mail from `muster` goes ahead of what waits. */
  send(sender: string, letter: Letter): Promise<Message[]> {
    return this.#parts.intake.send(sender, letter)
  }

  /** Held mail is passed over and wakes nobody. Its sender's later mail waits behind it. */
  addHold(hold: Hold): void {
    this.#parts.dispatch.holds.push(hold)
    this.reconsider()
  }

  /** To be called when a hold may have changed its mind. */
  reconsider(): void {
    this.#parts.dispatch.attendAll()
  }

  /** Queues a delivered message again, at the front. */
  redeliver(id: string): Message {
    return this.#parts.ledger.redeliver(id)
  }

  /** Fails a delivered message that no model will ever read, so that it can be retried. */
  writeOff(id: string, reason: string): void {
    const { store, ledger } = this.#parts
    if (store.find(id)?.status === 'delivered')
      ledger.giveUp(id, reason, { deliveredAt: null, doubt: null })
  }

  /** Undelivered and not held, in order. */
  waiting(peer: string): Heading[] {
    return this.#parts.dispatch.line(peer).unheld
  }

  get(id: string): Heading {
    return this.#parts.store.entry(id)
  }

  /** Whether it still waits for a peer or a guest. What waits for the owner is only unread. */
  isQueued(id: string): boolean {
    const entry = this.#parts.store.find(id)
    return entry?.status === 'queued' && entry.recipient !== OWNER
  }

  find(id: string): Heading | undefined {
    return this.#parts.store.find(id)
  }

  cards(): Card[] {
    return this.#parts.directory.cards()
  }

  parties(): Party[] {
    return this.#parts.directory.all()
  }

  /** Whom a letter to these addresses would reach. It refuses as `send` does. */
  resolve(addresses: readonly string[], sender: string): Party[] {
    return this.#parts.directory.resolve(addresses, sender)
  }

  /** The copies of what a party has sent under a key. */
  sentWith(sender: string, key: string): Heading[] {
    return this.#parts.store.sentWith(sender, key)
  }

  /** Stores a first task without waking its peer. Trying a start again does not double it. */
  storeTask(peer: string, body: string): Message {
    const { store, fleet, directory, dispatch } = this.#parts
    const { config, status } = fleet.get(peer)
    if (!isAgent(config))
      throw new Refusal('invalid', `A ${config.runtime} peer takes no task. Type into its pane.`)
    const earlier = store
      .open(peer)
      .find((entry) => entry.sender === OWNER && store.withBody(entry).body === body)
    const id = earlier?.id ?? newId('m')
    const copies = [{ id, recipient: { id: peer, name: config.name } }]
    if (!earlier) store.add({ sender: directory.sender(OWNER), body, copies })
    if (status.state === 'asleep') dispatch.letSleep(peer)
    return store.withBody(store.entry(id))
  }

  /** Returns on the message's receipt. Throws once none is coming, or if it stays held. */
  async delivered(id: string): Promise<void> {
    const timeUp = new AbortController()
    await this.#receipt(id, timeUp.signal).finally(patience(TASK_MS, () => timeUp.abort()))
  }

  async #receipt(id: string, timeUp: AbortSignal): Promise<void> {
    const { store, fleet } = this.#parts
    for (;;) {
      const { status, reason, recipient, to } = store.entry(id)
      if (status === 'delivered') return
      const live = fleet.find(recipient)?.status.state === 'live'
      if (status === 'failed' || !live || timeUp.aborted) {
        const cause = reason ?? 'it gave no receipt'
        throw new Refusal('failed', `${to} has not taken its task: ${cause}.`)
      }
      const waiting = new AbortController()
      const { signal } = waiting
      await Promise.race([
        once(store, 'changed', { signal }),
        once(fleet, 'changed', { signal }),
        once(timeUp, 'abort', { signal }),
      ])
      waiting.abort()
    }
  }
}
