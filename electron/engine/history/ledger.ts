import { z } from 'zod'
import type { Spending } from '#adapters/transcripts'
import { DayUsage, dayOf, type PeerUsage } from '#shared/usage'
import type { HistoryDatabase } from './database'
import type { StoredSession } from './sessions'

/** Sums of floats leave crumbs, which are no rise. */
const LEAST_COST = 1e-9

export interface Figures {
  day: string
  spent: DayUsage[]
  /** Of each peer's current session. */
  contexts: ({ peer: string; session: string } & NonNullable<PeerUsage['context']>)[]
}

const Context = z.object({
  peer: z.string(),
  session: z.string(),
  tokens: z.number(),
  window: z.number().nullable(),
})
const Amount = z.object({ amount: z.number().nullable() })

/**
 * What each peer has used. A request counts once, for the peer and on the day that it was first
 * seen with. A session's cost comes from its transcript if that has any, and else from its meter.
 */
export class Ledger {
  readonly #database: HistoryDatabase

  constructor(database: HistoryDatabase) {
    this.#database = database
  }

  name(peer: string, name: string): void {
    const sql = 'INSERT INTO names VALUES (?, ?) ON CONFLICT DO UPDATE SET name = excluded.name'
    this.#database.run(`${sql} WHERE name != excluded.name`, peer, name)
  }

  record(session: StoredSession, spendings: Spending[]): void {
    for (const spending of spendings) this.#put(session, spending, null)
    if (spendings.some(({ cost }) => cost !== null)) {
      const sql = 'DELETE FROM spendings WHERE session = ? AND meter IS NOT NULL'
      this.#database.run(sql, session.number)
    }
  }

  /** Charges what a running total has risen by. */
  meter(session: StoredSession, { key, total }: { key: string; total: number }, now: number): void {
    const { number, runtime } = session
    const priced = this.#amount(
      'count(cost) AS amount FROM spendings WHERE session = :of AND meter IS NULL',
      number,
    )
    const meter = `${runtime} ${key}`
    const charged = this.#amount('sum(cost) AS amount FROM spendings WHERE meter = :of', meter) ?? 0
    if (priced || total - charged < LEAST_COST) return
    // A total that rose while no engine ran belongs to the day of the requests behind it.
    const unchargedAt = this.#amount(
      `max(at) AS amount FROM spendings WHERE session = :of AND at > coalesce(
         (SELECT max(at) FROM spendings WHERE session = :of AND meter IS NOT NULL),
         (SELECT noted_at FROM sessions WHERE number = :of))`,
      number,
    )
    const rise = { key: `meter ${key} ${total}`, at: unchargedAt ?? now, cost: total - charged }
    this.#put(session, { ...rise, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }, meter)
  }

  /** Both days included, oldest first. */
  days(first: string, last: string): DayUsage[] {
    return this.#database.all(
      DayUsage,
      `SELECT day, peer, coalesce((SELECT name FROM names WHERE peer = s.peer), peer) AS name,
         sum(input) AS input, sum(output) AS output, sum(cache_read) AS cacheRead,
         sum(cache_write) AS cacheWrite, round(sum(cost), 9) AS cost
       FROM spendings s WHERE day BETWEEN :first AND :last GROUP BY day, peer ORDER BY day, name`,
      { first, last },
    )
  }

  figures(now: number): Figures {
    const day = dayOf(now)
    const contexts = this.#database.all(
      Context,
      `SELECT peer, id AS session, context_tokens AS tokens, context_window AS "window"
       FROM sessions WHERE standing = 'current' AND context_tokens IS NOT NULL`,
    )
    return { day, spent: this.days(day, day), contexts }
  }

  #amount(query: string, of: string | number): number | null {
    return this.#database.all(Amount, `SELECT ${query}`, { of })[0]?.amount ?? null
  }

  #put({ runtime, peer, number }: StoredSession, spending: Spending, meter: string | null): void {
    const { key, at, input, output, cacheRead, cacheWrite, cost } = spending
    this.#database.run(
      `INSERT INTO spendings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET input = excluded.input, output = excluded.output,
         cache_read = excluded.cache_read, cache_write = excluded.cache_write, cost = excluded.cost`,
      runtime,
      key,
      meter,
      peer,
      number,
      whole(at),
      dayOf(whole(at)),
      ...[input, output, cacheRead, cacheWrite].map(whole),
      cost,
    )
  }
}

/** One odd figure in a transcript must not keep the rest of it from being stored. */
export function whole(figure: number): number {
  const rounded = Math.round(figure)
  return Number.isSafeInteger(rounded) ? Math.max(rounded, 0) : 0
}
