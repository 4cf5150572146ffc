import { EventEmitter } from 'node:events'
import { DatabaseSync } from 'node:sqlite'
import { isDeepStrictEqual } from 'node:util'
import type { PeerUsage, Spent } from '#shared/usage'
import type { Fleet } from '../fleet/fleet'
import { HistoryDatabase } from './database'
import { dayOf, startOfDay } from './days'
import { type Figures, Ledger } from './ledger'

/** A timer stands still while the machine sleeps, so one for midnight could be hours late. */
const LONGEST_WAIT_MS = 60_000

const NOTHING: Spent = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: null }

/** Today's use, as it shows on each peer. `changed` is about the whole fleet's. */
export class Today extends EventEmitter<{ changed: [] }> {
  readonly #fleet: Pick<Fleet, 'all' | 'annotate'>
  #figures: Figures = { day: '', spent: [], contexts: [] }
  #midnight: NodeJS.Timeout | undefined

  constructor(fleet: Pick<Fleet, 'all' | 'annotate'>) {
    super()
    this.#fleet = fleet
  }

  /** Of the whole fleet, with the peers that have been removed. */
  today(): Spent {
    return this.#figures.day === dayOf(Date.now()) ? sum(this.#figures.spent) : NOTHING
  }

  show(figures: Figures): void {
    const before = this.#figures.spent
    const spent = figures.day === dayOf(Date.now()) ? figures.spent : []
    this.#figures = { ...figures, spent }
    for (const { id, conversation } of this.#fleet.all()) {
      this.#fleet.annotate(id, { usage: this.#usageOf(id, conversation?.id) })
    }
    clearTimeout(this.#midnight)
    if (spent.length > 0) {
      const wait = Math.min(startOfDay(Date.now(), 1) - Date.now(), LONGEST_WAIT_MS)
      this.#midnight = setTimeout(() => this.show(this.#figures), wait).unref()
    }
    if (!isDeepStrictEqual(before, spent)) this.emit('changed')
  }

  close(): void {
    clearTimeout(this.#midnight)
  }

  #usageOf(peer: string, session: string | undefined): PeerUsage | null {
    const spent = this.#figures.spent.filter((row) => row.peer === peer)
    const held = this.#figures.contexts.find((row) => row.peer === peer && row.session === session)
    if (!held && spent.length === 0) return null
    return {
      today: sum(spent),
      context: held ? { tokens: held.tokens, window: held.window } : null,
    }
  }
}

function sum(rows: Spent[]): Spent {
  return rows.reduce(
    (total, row) => ({
      input: total.input + row.input,
      output: total.output + row.output,
      cacheRead: total.cacheRead + row.cacheRead,
      cacheWrite: total.cacheWrite + row.cacheWrite,
      cost: row.cost === null ? total.cost : (total.cost ?? 0) + row.cost,
    }),
    NOTHING,
  )
}

/** For the engine's start, so that a budget holds from its first moment. Null if none can be read. */
export function storedFigures(path: string): Figures | null {
  let database: DatabaseSync | undefined
  try {
    database = new DatabaseSync(path, { readOnly: true })
    return new Ledger(new HistoryDatabase(database)).figures(Date.now())
  } catch {
    // The thread makes the file, or says what is wrong with it.
    return null
  } finally {
    database?.close()
  }
}
