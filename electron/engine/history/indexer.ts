import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Conversation, Meter } from '#adapters/contract'
import type { TranscriptBatch, Transcripts } from '#adapters/transcripts'
import type { Hit, Passage, PeerSession } from '#shared/history'
import type { Payload } from '#shared/protocol/events'
import { messageOf, Refusal } from '#shared/refusal'
import { type DayUsage, lastDays } from '#shared/usage'
import type { HistoryDatabase } from './database'
import { Entries, type Search } from './entries'
import { type Figures, Ledger } from './ledger'
import { Sessions, type StoredSession, type Subject } from './sessions'

export type IndexNews =
  { type: 'figures'; figures: Figures } | { type: 'entries'; change: Payload<'history.changed'> }

export interface IndexerParts {
  database: HistoryDatabase
  transcriptsOf(runtime: string): Transcripts | undefined
  tell(news: IndexNews): void
  now(): number
}

/**
 * Copies transcripts into the history. A batch is stored together with its cursor, so a crash
 * neither loses nor repeats one, and between batches other work gets its turn.
 */
export class Indexer {
  readonly #parts: IndexerParts
  readonly #sessions: Sessions
  readonly #entries: Entries
  readonly #ledger: Ledger
  #stopped = false

  constructor(parts: IndexerParts) {
    this.#parts = parts
    this.#sessions = new Sessions(parts.database)
    this.#entries = new Entries(parts.database)
    this.#ledger = new Ledger(parts.database)
  }

  /** Notes which session the peer is in, and reads that and any that it has just left. */
  async follow(subject: Subject): Promise<void> {
    const { peer, name, conversation } = subject
    const before = conversation && this.#sessions.find(peer, conversation.id)
    this.#parts.database.transaction(() => {
      this.#ledger.name(peer, name)
      this.#sessions.note(subject, this.#parts.now())
    })
    if (before?.standing !== 'current') this.#tellFigures()
    for (const { id } of this.#sessions.unfinished(peer)) await this.#catchUp(subject, id)
  }

  async meter(subject: Subject, { cost, contextWindow }: Meter): Promise<void> {
    await this.follow(subject)
    const session = this.#sessions.find(subject.peer, subject.conversation?.id ?? '')
    if (!session) return
    if (contextWindow) this.#sessions.setWindow(session, Math.round(contextWindow))
    if (cost) this.#ledger.meter(session, cost, this.#parts.now())
    this.#tellFigures()
  }

  /** Its words go with the peer. What it has used stays, up to its last request. */
  async forget(subject: Subject): Promise<void> {
    await this.follow(subject)
    this.#parts.database.transaction(() => {
      this.#entries.forget(subject.peer)
      this.#sessions.forget(subject.peer)
    })
  }

  async sessions(subject: Subject): Promise<PeerSession[]> {
    await this.follow(subject)
    return this.#sessions.summaries(subject.peer)
  }

  /** An earlier session may have gone on outside Muster, so it too is caught up with. */
  async read(subject: Subject, id: string, from: number, count: number): Promise<Passage[]> {
    if (this.#require(subject, id).standing === 'closed') await this.#catchUp(subject, id)
    return this.#entries.page(this.#require(subject, id), from, count)
  }

  search(search: Search): { hits: Hit[]; more: boolean } {
    return this.#entries.search(search)
  }

  days(count: number): DayUsage[] {
    const days = lastDays(count, this.#parts.now())
    return this.#ledger.days(days[0] ?? '', days.at(-1) ?? '')
  }

  /** Refuses a session whose transcript is not there now. */
  async resumable(
    subject: Subject,
    id: string,
  ): Promise<{ runtime: string; conversation: Conversation }> {
    await this.follow(subject)
    await this.#catchUp(subject, id)
    const { runtime, used, transcript, problem } = this.#require(subject, id)
    if (problem) throw new Refusal('failed', `${problem} Put it back, and resume again.`)
    return { runtime, conversation: { id, used, transcript } }
  }

  /** Reading ends after the batch in hand. */
  stop(): void {
    this.#stopped = true
  }

  #require({ peer, name }: Subject, id: string): StoredSession {
    const session = this.#sessions.find(peer, id)
    if (session) return session
    const remedy = `List them with: muster sessions ${name}`
    throw new Refusal('not-found', `${name} has had no session ${id}. ${remedy}`)
  }

  /** Each step starts from what is stored, so two of these for one session share the work. */
  async #catchUp({ peer, env }: Subject, id: string): Promise<void> {
    for (;;) {
      const session = this.#sessions.find(peer, id)
      if (!session || this.#stopped) return
      const batch = this.#nextBatch(session, env)
      if (batch) this.#store(session, batch)
      if (!batch?.more) return this.#sessions.close(session)
      await nextTurn()
    }
  }

  #nextBatch(session: StoredSession, env: Subject['env']): TranscriptBatch | null {
    const { id, runtime, used, transcript, cursor, standing } = session
    const source = { conversation: { id, used, transcript }, env }
    const missing = transcript ? `is not at ${transcript}` : 'is not found'
    // A runtime writes nothing until a moment after the first prompt.
    const awaited = !used || (standing === 'current' && cursor === null)
    let fault = awaited ? null : missing
    try {
      const batch = this.#parts.transcriptsOf(runtime)?.read(source, cursor)
      if (batch) return batch
    } catch (error) {
      fault = `cannot be read (${messageOf(error)})`
    }
    const problem = fault && `The session's transcript ${fault}.`
    if (problem !== session.problem) {
      this.#sessions.setProblem(session, problem)
      this.#tellChange(session, null)
    }
    return null
  }

  #store(session: StoredSession, batch: TranscriptBatch): void {
    const { entries, spendings, context, cursor } = batch
    const spent = spendings.length > 0 || context !== null
    if (cursor === session.cursor && entries.length === 0 && !spent && !session.problem) return
    const from = this.#parts.database.transaction(() => {
      this.#sessions.advance(session, batch)
      this.#ledger.record(session, spendings)
      return this.#entries.store(session, entries)
    })
    if (from !== null || session.problem) this.#tellChange(session, from)
    if (spent) this.#tellFigures()
  }

  #tellChange(stored: StoredSession, from: number | null): void {
    const session = this.#sessions.summary(stored)
    if (!session) return
    const change = { peer: stored.peer, session, from: from ?? session.entries }
    this.#parts.tell({ type: 'entries', change })
  }

  #tellFigures(): void {
    this.#parts.tell({ type: 'figures', figures: this.#ledger.figures(this.#parts.now()) })
  }
}
