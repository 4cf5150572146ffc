import { EventEmitter } from 'node:events'
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { CONSOLE, splitName } from '#shared/host'
import type { JobRequest } from '#shared/job'
import type { Message } from '#shared/message'
import {
  type Forwarded,
  MAX_FORWARDED_BYTES,
  MAX_PARCEL_ITEMS,
  type Parcel,
  type Receipt,
  type Stub,
} from '#shared/parcel'
import { MUSTER, OWNER } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { excerpt } from '#shared/visible-text'
import { causeOf } from '../files/text'
import type { Membership } from '../members/membership'
import type { Directory } from './directory'
import type { Dispatch } from './dispatch'
import { type Entry, isOpen } from './entry'
import type { Intake } from './intake'
import type { Ledger } from './ledger'
import type { MailStore } from './store'

/** A parcel takes no more letters once it is this long. */
const PARCEL_LENGTH = 256 * 1024

interface OutboxParts {
  store: MailStore
  ledger: Ledger
  intake: Intake
  dispatch: Dispatch
  directory: Directory
  membership: Membership
  persist(): Promise<void>
}

/** Peers' requests for jobs travel to the console with the mail. */
interface JobCarriage {
  unsent(): JobRequest[]
  sent(ids: string[]): void
  take(from: string, request: JobRequest): Promise<void>
}

/** What has yet to go to one machine, besides letters. A restart forgets it, and the other side asks again. */
interface Pending {
  receipts: Map<string, Receipt>
  asks: Set<string>
  arrivals: Serial
}

/**
 * Mail to and from other machines, whatever carries it. A letter is `queued` here until it is in
 * safe hands, and then `delivering` until its receipt. It has one id everywhere, and is stored once.
 */
export class Outbox extends EventEmitter<{ due: [host: string] }> {
  jobs: JobCarriage | null = null
  readonly #parts: OutboxParts
  readonly #pending = new Map<string, Pending>()

  constructor(parts: OutboxParts) {
    super()
    this.#parts = parts
    const { store, dispatch, membership } = parts
    dispatch.onFarMail = (host) => this.emit('due', host)
    store.on('changed', (message) => this.#noteReceipt(message))
    membership.on('restarted', (host) => this.askAfter(host))
    membership.on('changed', () => dispatch.attendAll())
  }

  /** Whether mail for that machine goes by the relay. Then it takes no other way, so it keeps its order. */
  isRelayed(to: string): boolean {
    const { membership } = this.#parts
    return [to, membership.self ?? ''].every((host) => membership.signerOf(host) !== null)
  }

  /** For the console, which forwards what does not go by the relay. */
  async peek(to: string, anew: boolean): Promise<Parcel | null> {
    if (this.isRelayed(to)) return null
    if (anew) this.askAfter(to)
    return this.next(to)
  }

  /** Asks what became of the letters that have no receipt. Those that never arrived go again. */
  askAfter(host: string): void {
    for (const { id, status } of this.#openFor(host, 'all'))
      if (status === 'delivering') this.#for(host).asks.add(id)
    this.emit('due', host)
  }

  async next(to: string): Promise<Parcel | null> {
    const { receipts, asks } = this.#for(to)
    const letters: Forwarded[] = []
    let length = 0
    for (const entry of this.#openFor(to, 'unheld').filter(({ status }) => status === 'queued')) {
      if (length > PARCEL_LENGTH || letters.length === MAX_PARCEL_ITEMS) break
      // One with files travels alone, which bounds a parcel.
      if (entry.attachments.length > 0 && letters.length > 0) break
      const letter = await this.#packed(entry)
      if (!letter) continue
      letters.push(letter)
      length += letter.files.length > 0 ? Infinity : letter.body.length
    }
    const parcel = {
      letters,
      receipts: [...receipts.values()].slice(0, MAX_PARCEL_ITEMS),
      asks: [...asks].slice(0, MAX_PARCEL_ITEMS),
      jobs: to === CONSOLE && letters.length === 0 ? (this.jobs?.unsent().slice(0, 1) ?? []) : [],
    }
    return Object.values(parcel).some((items) => items.length > 0) ? parcel : null
  }

  async ack(to: string, stub: Stub): Promise<void> {
    const { store, ledger, directory } = this.#parts
    const { receipts, asks } = this.#for(to)
    for (const id of stub.letters) {
      const entry = store.find(id)
      if (entry?.status === 'queued' && directory.hostOf(entry.recipient) === to)
        ledger.forward(entry, `it has been sent on to ${to}`)
    }
    for (const { id, fate } of stub.receipts)
      if (receipts.get(id)?.fate === fate) receipts.delete(id)
    for (const id of stub.asks) asks.delete(id)
    this.jobs?.sent(stub.jobs)
  }

  /** Returns once all of it would outlast a power cut. The caller vouches for `from`. */
  accept(from: string, { letters, receipts, asks, jobs }: Parcel): Promise<void> {
    const { membership, persist } = this.#parts
    if (!membership.others.includes(from))
      throw new Refusal('conflict', `This machine has not heard of ${from} yet.`)
    return this.#for(from).arrivals.run(async () => {
      for (const letter of letters) await this.#take(from, letter)
      for (const receipt of receipts) this.#settle(from, receipt)
      for (const id of asks) this.#answer(from, id)
      for (const job of jobs) await this.jobs?.take(from, job)
      await persist()
    })
  }

  async #take(from: string, letter: Forwarded): Promise<void> {
    const { store, intake } = this.#parts
    if (store.find(letter.id)) return this.#answer(from, letter.id)
    const refusal = await intake.arrive(from, letter)
    if (refusal) this.#tell(from, { id: letter.id, fate: 'failed', reason: refusal })
  }

  #settle(from: string, { id, fate, reason }: Receipt): void {
    const { store, ledger, directory } = this.#parts
    const entry = store.find(id)
    if (!entry || directory.hostOf(entry.recipient) !== from) return
    if (fate === 'delivered') ledger.deliver(id)
    else if (fate === 'failed' && isOpen(entry)) ledger.fail(id, reason ?? 'its host refused it')
    else if (fate === 'unknown' && entry.status === 'delivering') ledger.putBack(entry)
  }

  #answer(from: string, id: string): void {
    const entry = this.#parts.store.find(id)
    if (!entry) this.#tell(from, { id, fate: 'unknown', reason: null })
    else if (this.#originOf(entry.sender) === from) this.#noteReceipt(entry)
  }

  #noteReceipt({ id, sender, recipient, status, reason }: Omit<Message, 'body'>): void {
    if (status !== 'delivered' && status !== 'failed') return
    const origin = this.#originOf(sender)
    if (origin && !this.#parts.directory.hostOf(recipient))
      this.#tell(origin, { id, fate: status, reason: reason && excerpt(reason, 400) })
  }

  #originOf(sender: string): string | null {
    return this.#parts.directory.hostOf(sender === MUSTER ? OWNER : sender)
  }

  #tell(host: string, receipt: Receipt): void {
    this.#for(host).receipts.set(receipt.id, receipt)
    this.emit('due', host)
  }

  #for(host: string): Pending {
    const pending = this.#pending.get(host) ?? {
      receipts: new Map(),
      asks: new Set(),
      arrivals: new Serial(),
    }
    this.#pending.set(host, pending)
    return pending
  }

  #openFor(host: string, which: 'all' | 'unheld'): Entry[] {
    const { directory, dispatch } = this.#parts
    return directory
      .at(host)
      .flatMap((party) => dispatch.line(party)[which])
      .sort((a, b) => a.position - b.position)
  }

  /** Null if its files cannot go, which fails it. */
  async #packed(entry: Entry): Promise<Forwarded | null> {
    const { store, ledger } = this.#parts
    const {
      id,
      sender,
      from,
      recipient,
      topic,
      body,
      wantsResult,
      answers,
      attempts,
      attachments,
    } = store.withBody(entry)
    try {
      const sizes = await Promise.all(attachments.map(async (path) => (await stat(path)).size))
      if (sizes.reduce((sum, size) => sum + size, 0) > MAX_FORWARDED_BYTES)
        throw new Error('they are over 4 MB')
      const files = await Promise.all(
        attachments.map(async (path) => ({
          name: basename(path),
          base64: await readFile(path, 'base64'),
        })),
      )
      const content = { topic: topic ?? undefined, body, wantsResult, answers, files }
      return { id, sender, from: splitName(from).own, recipient, attempts, ...content }
    } catch (error) {
      ledger.giveUp(id, `its attachments cannot go to another host: ${causeOf(error)}`)
      return null
    }
  }
}
