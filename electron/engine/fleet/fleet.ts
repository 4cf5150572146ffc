import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import { activityOf, type Peer, type PeerStatus } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { newId } from '../ids'
import type { Database } from '../store/database'
import { AT_ONCE, type Eventually } from '../store/disk'
import { NO_NOTES, newRecord, type PeerNotes, PeerRecord, toPeer } from './record'

/** What the owner sets, and a launch, can be refused. The rest has happened to the peer already. */
function isChoice(before: PeerRecord, after: PeerRecord): boolean {
  const chosen = ['config', 'env', 'imported', 'seat', 'pinned', 'muted', 'position'] as const
  const launched = after.launch !== null && after.launch.id !== before.launch?.id
  return launched || chosen.some((field) => !isDeepStrictEqual(before[field], after[field]))
}

/**
 * The peers. A change is stored before anyone hears of it, except that on a full disk, what has
 * happened to a peer is stored once there is room.
 */
export class Fleet extends EventEmitter<{ changed: [peer: string]; removed: [peer: string] }> {
  readonly #database: Database
  readonly #eventually: Eventually
  readonly #records = new Map<string, PeerRecord>()
  readonly #notes = new Map<string, PeerNotes>()

  constructor(database: Database, notify: (text: string) => void, eventually = AT_ONCE) {
    super()
    this.setMaxListeners(0)
    this.#database = database
    this.#eventually = eventually
    for (const row of database.prepare('SELECT id, record FROM peers').all()) {
      try {
        const record = PeerRecord.parse(JSON.parse(String(row.record)))
        this.#records.set(record.id, record)
      } catch {
        notify(`The record of peer ${row.id} is damaged. It stays in the database, unused.`)
      }
    }
  }

  all(): PeerRecord[] {
    return [...this.#records.values()].sort((a, b) => a.position - b.position)
  }

  find(id: string): PeerRecord | undefined {
    return this.#records.get(id)
  }

  get(id: string): PeerRecord {
    const record = this.find(id)
    if (!record) throw new Refusal('not-found', 'That peer has been removed.')
    return record
  }

  view(id: string): Peer {
    return toPeer(this.get(id), this.#notes.get(id) ?? NO_NOTES)
  }

  views(): Peer[] {
    return this.all().map(({ id }) => this.view(id))
  }

  add(
    fields: Pick<PeerRecord, 'config' | 'env' | 'conversation'> &
      Partial<Pick<PeerRecord, 'imported'>>,
    id = newId('p'),
  ): string {
    const record = { ...newRecord(id, (this.all().at(-1)?.position ?? -1) + 1), ...fields }
    this.#store(record)
    this.#adopt(record)
    return id
  }

  update(id: string, changes: Partial<Omit<PeerRecord, 'id' | 'since'>>): void {
    const before = this.get(id)
    const after = { ...before, ...changes }
    if (isDeepStrictEqual(before, after)) return
    const phase = (status: PeerStatus): string => `${status.state} ${activityOf(status)}`
    if (phase(before.status) !== phase(after.status)) after.since = Date.now()
    if (isChoice(before, after)) this.#store(after)
    else this.#storeEventually(after)
    this.#adopt(after)
  }

  annotate(id: string, changes: Partial<PeerNotes>): void {
    const before = this.#notes.get(id) ?? NO_NOTES
    const after = { ...before, ...changes }
    if (!this.find(id) || isDeepStrictEqual(before, after)) return
    this.#notes.set(id, after)
    this.emit('changed', id)
  }

  remove(id: string): void {
    this.#database.prepare('DELETE FROM peers WHERE id = ?').run(id)
    this.#records.delete(id)
    this.#notes.delete(id)
    this.emit('removed', id)
    for (const { id: other, config } of this.all()) {
      const mayControl = config.mayControl.filter((peer) => peer !== id)
      this.update(other, { config: { ...config, mayControl } })
    }
  }

  #storeEventually(record: PeerRecord): void {
    let late = false
    this.#eventually(() => {
      // By then it may have been changed again, or removed.
      const latest = late ? this.find(record.id) : record
      if (latest) this.#store(latest)
    }, record.id)
    late = true
  }

  #store(record: PeerRecord): void {
    this.#database
      .prepare('INSERT OR REPLACE INTO peers (id, record) VALUES (?, ?)')
      .run(record.id, JSON.stringify(record))
  }

  #adopt(record: PeerRecord): void {
    this.#records.set(record.id, record)
    this.emit('changed', record.id)
  }
}
