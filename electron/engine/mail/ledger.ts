import { randomBytes } from 'node:crypto'
import type { Message } from '#shared/message'
import { Refusal } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import { patience } from '#shared/time/patience'
import { type Doubt, type Entry, RANK } from './entry'
import type { Changes, MailStore } from './store'

/** How long an agent has for its receipt, before its record is searched. */
export const COURIER_LEASE_MS = 30_000
/** A message that ends its reader every time must not block the rest for good. */
export const MAX_ATTEMPTS = 5

const NO_LEASE = { leaseToken: null, leaseUntil: null } as const

/** Every step from one status to another, and the timers that end leases. */
export class Ledger {
  readonly #store: MailStore
  readonly #failed: (message: Message) => void
  readonly #leases = new Map<string, { from: number; until: number; cancel(): void }>()
  readonly #stopListening = clock.onJump(() => this.#moveLeases())
  #closed = false

  /** `failed` hears of the failures that nobody asked for. */
  constructor(store: MailStore, failed: (message: Message) => void) {
    this.#store = store
    this.#failed = failed
  }

  /** Takes over a lease that an earlier engine gave. */
  watch({ id, status, leaseUntil }: Pick<Entry, 'id' | 'status' | 'leaseUntil'>): void {
    this.#leases.get(id)?.cancel()
    this.#leases.delete(id)
    if (this.#closed || status !== 'delivering' || leaseUntil === null) return
    const from = Date.now()
    const cancel = patience(Math.max(0, leaseUntil - from), () => this.expire(id))
    this.#leases.set(id, { from, until: leaseUntil, cancel })
  }

  close(): void {
    this.#closed = true
    this.#stopListening()
    for (const { cancel } of this.#leases.values()) cancel()
  }

  /** A control takes as long as it takes, and is not a launch's one message. */
  handOver({ id, attempts, control }: Entry, launch: string, doubt: Doubt): void {
    this.#move(id, 'delivering', {
      attempts: attempts + 1,
      doubt,
      ...(control ? {} : { launch, leaseUntil: Date.now() + COURIER_LEASE_MS }),
    })
  }

  claim(
    { id, attempts }: Entry,
    ms: number,
  ): { message: Message; token: string; expiresAt: number } {
    const token = randomBytes(16).toString('hex')
    const expiresAt = Date.now() + Math.round(ms)
    const lease = { attempts: attempts + 1, leaseToken: token, leaseUntil: expiresAt }
    return { message: this.#move(id, 'delivering', lease), token, expiresAt }
  }

  /** Another machine, or the relay, has it now. Only a receipt ends that. */
  forward({ id, attempts }: Entry, reason: string): void {
    this.#move(id, 'delivering', { attempts: attempts + 1, reason })
  }

  /** Ends a lease. What a courier handed over stays in doubt. */
  expire(id: string): void {
    const { status, doubt } = this.#store.entry(id)
    if (status !== 'delivering') return
    if (doubt) this.#move(id, 'queued', NO_LEASE)
    else this.missed(id)
  }

  /** The last attempt is known to have come to nothing. */
  missed(id: string): void {
    const nowhere = { ...NO_LEASE, doubt: null, launch: null, deliveredAt: null }
    if (this.#store.entry(id).attempts < MAX_ATTEMPTS) this.#move(id, 'queued', nowhere)
    else this.giveUp(id, `it was not taken in ${MAX_ATTEMPTS} attempts`, nowhere)
  }

  /** The recipient would not begin it, so that was no attempt. */
  putBack({ id, attempts }: Entry): void {
    this.#move(id, 'queued', { attempts, doubt: null })
  }

  /** A claim's token stays, so that an ack can be repeated. */
  deliver(id: string, doubt: Doubt | null = null): Message {
    const entry = this.#store.entry(id)
    if (entry.status === 'delivered') return this.#store.withBody(entry)
    return this.#move(id, 'delivered', { doubt, deliveredAt: Date.now() })
  }

  /**
   * A receipt counts however late it is, but only from one that was handed the message. Its doubt
   * stays, to tell where to look if the agent dies before it has recorded the message.
   */
  receive(peer: string, id: string): void {
    const entry = this.#store.find(id)
    if (entry?.recipient === peer && (entry.attempts > 0 || entry.doubt))
      this.deliver(id, entry.doubt)
  }

  fail(id: string, reason: string, changes: Changes = {}): Message {
    return this.#move(id, 'failed', { ...NO_LEASE, ...changes, reason })
  }

  giveUp(id: string, reason: string, changes: Changes = {}): void {
    this.#failed(this.fail(id, reason, changes))
  }

  cancel(id: string): Message {
    this.#expect(id, 'queued', 'cancelled')
    return this.fail(id, 'you cancelled it')
  }

  retry(id: string): Message {
    const { doubt } = this.#expect(id, 'failed', 'tried again')
    return this.#move(id, 'queued', { attempts: 0, doubt: doubt && { ...doubt, overruled: true } })
  }

  redeliver(id: string): Message {
    this.#expect(id, 'delivered', 'delivered again')
    const afresh = { attempts: 0, launch: null, doubt: null, deliveredAt: null, rank: RANK.again }
    return this.#move(id, 'queued', { ...NO_LEASE, ...afresh })
  }

  /** A lease lasts for time in which Muster runs, also under the next engine. */
  #moveLeases(): void {
    for (const [id, { from, until }] of [...this.#leases]) {
      if (this.#store.find(id)?.status !== 'delivering') continue
      this.#store.change(id, { leaseUntil: until + Math.round(clock.jumpedSince(from)) })
    }
  }

  #expect(id: string, status: Entry['status'], verb: string): Entry {
    const entry = this.#store.entry(id)
    if (entry.status === status) return entry
    throw new Refusal(
      'conflict',
      `Only a ${status} message can be ${verb}, and ${id} is ${entry.status}.`,
    )
  }

  #move(id: string, status: Entry['status'], changes: Changes): Message {
    this.watch({ id, status, leaseUntil: changes.leaseUntil ?? null })
    return this.#store.change(id, { reason: null, leaseUntil: null, ...changes, status })
  }
}
