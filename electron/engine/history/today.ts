import { EventEmitter } from 'node:events'
import { DatabaseSync } from 'node:sqlite'
import { isDeepStrictEqual } from 'node:util'
import { Alarm } from '#shared/time/alarm'
import { clock } from '#shared/time/clock'
import { dayOf, type PeerUsage, type Spent, sumOf } from '#shared/usage'
import type { Fleet } from '../fleet/fleet'
import { refuseNewer } from '../store/newer'
import { HistoryDatabase } from './database'
import { type Figures, Ledger } from './ledger'
import { MIGRATIONS } from './tables'

/** Today's use, as it shows on each peer. `changed` is about the whole fleet's. */
export class Today extends EventEmitter<{ changed: [] }> {
  readonly #fleet: Pick<Fleet, 'all' | 'annotate'>
  #figures: Figures = { day: '', spent: [], contexts: [] }
  /** Empty once the figures' day is over. They stay, since the clock may be set back to it. */
  #spent: Figures['spent'] = []
  readonly #midnight = new Alarm(() => this.show(this.#figures))
  readonly #stopListening = clock.onJump(() => this.show(this.#figures))

  constructor(fleet: Pick<Fleet, 'all' | 'annotate'>) {
    super()
    this.#fleet = fleet
  }

  /** Of the whole fleet, with the peers that have been removed. */
  today(): Spent {
    return sumOf(this.#figures.day === dayOf(Date.now()) ? this.#figures.spent : [])
  }

  show(figures: Figures): void {
    const before = this.#spent
    const spent = figures.day === dayOf(Date.now()) ? figures.spent : []
    this.#figures = figures
    this.#spent = spent
    for (const { id, conversation } of this.#fleet.all()) {
      this.#fleet.annotate(id, { usage: this.#usageOf(id, conversation?.id) })
    }
    this.#midnight.set(spent.length > 0 ? new Date().setHours(24, 0, 0, 0) : null)
    if (!isDeepStrictEqual(before, spent)) this.emit('changed')
  }

  close(): void {
    this.#midnight.set(null)
    this.#stopListening()
  }

  #usageOf(peer: string, session: string | undefined): PeerUsage | null {
    const spent = this.#spent.filter((row) => row.peer === peer)
    const held = this.#figures.contexts.find((row) => row.peer === peer && row.session === session)
    if (!held && spent.length === 0) return null
    return {
      today: sumOf(spent),
      context: held ? { tokens: held.tokens, window: held.window } : null,
    }
  }
}

/** For the engine's start, so that a budget holds from its first moment. Null if none can be read. */
export function storedFigures(path: string): Figures | null {
  let database: DatabaseSync | undefined
  try {
    // Even to read, SQLite writes to a file's side files.
    if (refuseNewer(path, MIGRATIONS).damage) return null
    database = new DatabaseSync(path, { readOnly: true })
    return new Ledger(new HistoryDatabase(database)).figures(Date.now())
  } catch {
    // The thread makes the file, or says what is wrong with it.
    return null
  } finally {
    database?.close()
  }
}
