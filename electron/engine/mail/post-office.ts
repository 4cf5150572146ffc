import { once } from 'node:events'
import { adapterFor } from '#adapters/registry'
import type { Message } from '#shared/message'
import { OWNER, type PeerStatus } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { Run, Runs } from '../lifecycle/runs'
import { RECEIPT_MS, Round } from './round'
import type { MailStore } from './store'

const WHY_NOT_LIVE: Record<Exclude<PeerStatus['state'], 'live'>, string> = {
  asleep: 'it is asleep',
  starting: 'it is still starting',
  stopped: 'it is stopped',
  failed: 'it has failed',
}

const takesMessages = ({ config }: PeerRecord): boolean =>
  adapterFor(config.runtime).runtime.kind === 'agent'

interface PostParts {
  store: MailStore
  fleet: Fleet
  runs: Runs
  wake(peer: string): void
  notify(text: string): void
}

/** Stores messages, wakes their recipients, and keeps a round going for each running agent. */
export class PostOffice {
  readonly #parts: PostParts
  readonly #rounds = new WeakMap<Run, Round>()

  constructor(parts: PostParts) {
    this.#parts = parts
    const { store, fleet, runs } = parts
    runs.on('opened', (run) => {
      if (run.session.courier) this.#rounds.set(run, new Round(run, run.session.courier, store))
      this.#attend(run.peer)
    })
    runs.on('event', ({ peer }, event) => {
      if (event.type === 'received' && store.wasHandedTo(peer, event.message)) {
        store.mark(event.message, 'delivered')
      }
    })
    runs.on('ended', (peer) =>
      this.#fail(peer, 'delivering', 'the agent ended before it confirmed this'),
    )
    fleet.on('removed', (peer) => this.#fail(peer, 'queued', 'its recipient was removed'))
    fleet.on('changed', (peer) => this.#attend(peer))
    store.on('changed', ({ recipient }) => this.#attend(recipient))
    store.on('changed', ({ status, recipient, to, reason }) => {
      if (status === 'failed' && fleet.find(recipient))
        parts.notify(`A message to ${to} failed: ${reason}.`)
    })
    for (const { id } of fleet.all()) this.#attend(id)
  }

  begin(): void {}

  /** A null sender is the owner. */
  send(sender: string | null, peer: string, body: string): Message {
    const { store, fleet, wake } = this.#parts
    const recipient = fleet.get(peer)
    const message = store.add(sender ? fleet.get(sender) : null, recipient, body)
    // A start that fails says so on the peer, and the message goes on waiting.
    if (takesMessages(recipient)) wake(peer)
    return message
  }

  /** Stores a first task without waking its peer. Trying a start again does not double it. */
  storeTask(peer: string, body: string): Message {
    const { store, fleet } = this.#parts
    const recipient = fleet.get(peer)
    if (!takesMessages(recipient)) {
      throw new Refusal(
        'invalid',
        `A ${recipient.config.runtime} peer takes no task. Type into its pane.`,
      )
    }
    const waiting = store.undelivered(peer).map(({ id }) => store.get(id))
    return (
      waiting.find((other) => other.from === OWNER && other.body === body) ??
      store.add(null, recipient, body)
    )
  }

  /** Returns on the message's receipt. Throws once none is coming, or if it stays held. */
  async delivered(id: string): Promise<void> {
    const { store, fleet } = this.#parts
    const patience = AbortSignal.timeout(RECEIPT_MS)
    for (;;) {
      const { status, reason, recipient, to } = store.get(id)
      if (status === 'delivered') return
      if (
        status === 'failed' ||
        fleet.find(recipient)?.status.state !== 'live' ||
        patience.aborted
      ) {
        throw new Refusal(
          'failed',
          `${to} has not taken its task: ${reason ?? 'it gave no receipt'}.`,
        )
      }
      const waiting = new AbortController()
      const { signal } = waiting
      await Promise.race([
        once(store, 'changed', { signal }),
        once(fleet, 'changed', { signal }),
        once(patience, 'abort', { signal }),
      ])
      waiting.abort()
    }
  }

  #attend(peer: string): void {
    const { store, fleet, runs } = this.#parts
    const record = fleet.find(peer)
    if (!record) return
    const waiting = store.undelivered(peer)
    const [next] = waiting
    fleet.annotate(peer, { mail: { waiting: waiting.length, reason: next?.reason ?? null } })
    if (!next) return
    const run = runs.find(peer)
    const { state } = record.status
    if (!takesMessages(record))
      store.mark(next.id, 'queued', 'nothing is typed into a program unasked')
    else if (state === 'live') queueMicrotask(() => void (run && this.#rounds.get(run)?.nudge()))
    else if (next.status === 'queued') store.mark(next.id, 'queued', WHY_NOT_LIVE[state])
  }

  #fail(peer: string, status: Message['status'], reason: string): void {
    const { store } = this.#parts
    for (const message of store.undelivered(peer)) {
      if (message.status === status) store.mark(message.id, 'failed', reason)
    }
  }
}
