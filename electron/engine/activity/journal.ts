import { EventEmitter } from 'node:events'
import type { StatementSync } from 'node:sqlite'
import {
  ACTIVITY_PAGE,
  type ActivityPage,
  type ActivityQuery,
  Entry,
  wordsOf,
} from '#shared/activity'
import { Refusal } from '#shared/refusal'
import type { Database } from '../store/database'
import { AT_ONCE, type Eventually } from '../store/disk'
import { placeOf, type Reader, type Value } from '../store/reader'

export const MAX_ENTRIES = 100_000

const COLUMNS = `id, at, kind, event, peer, peer_name AS peerName, other_peer AS otherPeer,
  subject, summary, detail`
const SEARCHED = `concat_ws(' ', peer_name, summary, detail)`
const NEWEST_FIRST = 'ORDER BY at DESC, id DESC'

export interface Draft extends Omit<Entry, 'id'> {
  /** Names the event, so that to hear of it again, also after a restart, adds nothing. */
  key: string | null
}

/** The latest things that have happened in the fleet. */
export class Journal extends EventEmitter<{ changed: [Entry] }> {
  readonly #database: Database
  readonly #reader: Reader
  readonly #capacity: number
  readonly #eventually: Eventually
  readonly #upsert: StatementSync
  readonly #prune: StatementSync

  constructor(database: Database, reader: Reader, capacity = MAX_ENTRIES, eventually = AT_ONCE) {
    super()
    this.#database = database
    this.#reader = reader
    this.#capacity = capacity
    this.#eventually = eventually
    this.#upsert = database.prepare(
      `INSERT INTO activity
         (key, at, kind, event, peer, peer_name, other_peer, subject, summary, detail)
       VALUES (:key, :at, :kind, :event, :peer, :peerName, :otherPeer, :subject, :summary, :detail)
       ON CONFLICT (key) DO UPDATE SET event = :event, summary = :summary, detail = :detail
         WHERE kind = 'approval' AND summary != :summary
       RETURNING ${COLUMNS}`,
    )
    this.#prune = database.prepare('DELETE FROM activity WHERE id <= ?')
  }

  /**
   * Only a request's entry is ever corrected, as when an answer in the pane has won a race. This
   * never throws: what is being told has happened, and must not fail for want of a note.
   */
  add(draft: Draft): void {
    try {
      this.#eventually(() => this.#store(draft))
    } catch (error) {
      console.error('Cannot add to the activity journal:', error)
    }
  }

  #store(draft: Draft): void {
    const [row] = this.#upsert.all({ ...draft, at: Math.round(draft.at) })
    if (!row) return
    const entry = Entry.parse(row)
    this.emit('changed', entry)
    this.#eventually(() => this.#prune.run(entry.id - this.#capacity), 'prune activity')
  }

  get(id: number): Entry {
    const row = this.#database.prepare(`SELECT ${COLUMNS} FROM activity WHERE id = ?`).get(id)
    if (row) return Entry.parse(row)
    throw new Refusal('not-found', `There is no event ${id}. List them with: muster activity`)
  }

  /** When an event of this sort last happened, up to a time. At 0, never. */
  lastTime(event: string, until = Number.MAX_SAFE_INTEGER): number {
    const sql = 'SELECT max(at) AS at FROM activity WHERE event = ? AND at <= ?'
    return Number(this.#database.prepare(sql).get(event, until)?.at ?? 0)
  }

  /** The moments of its launch and of its exit count as running. */
  async wasRunning(peer: string, at: number): Promise<boolean> {
    const [row] = await this.#reader.all(
      `SELECT kind FROM activity
       WHERE peer = ? AND at <= ? AND (kind = 'launch' OR kind = 'exit' AND at < ?)
       ${NEWEST_FIRST} LIMIT 1`,
      [peer, at, at],
    )
    return row?.kind === 'launch'
  }

  async search({ text, peer, kind, since, until, after }: ActivityQuery): Promise<ActivityPage> {
    const tests: [string, ...(Value | undefined)[]][] = [
      ['? IN (peer, other_peer)', peer],
      ['kind = ?', kind],
      ['at >= ?', since],
      ['at <= ?', until],
      ['(at, id) < (?, ?)', after?.at, after?.id],
      ...wordsOf(text).map((word) => placeOf(word, SEARCHED)),
    ]
    const given = tests.filter((test): test is [string, ...Value[]] => test[1] !== undefined)
    const condition = given.map(([sql]) => sql).join(' AND ') || 'true'
    const rows = await this.#reader.all(
      `SELECT ${COLUMNS} FROM activity WHERE ${condition} ${NEWEST_FIRST} LIMIT ${ACTIVITY_PAGE + 1}`,
      given.flatMap(([, ...values]) => values),
    )
    const entries = Entry.array().parse(rows.slice(0, ACTIVITY_PAGE))
    return { entries, more: rows.length > ACTIVITY_PAGE }
  }
}
