import { EventEmitter } from 'node:events'
import { z } from 'zod'
import type { Heading } from '#shared/message'
import { MUSTER, OWNER } from '#shared/peer'
import type { Database } from '../store/database'
import type { Hold } from './line'

export const RALLY_MS = 5 * 60_000

const REASON = 'the two wrote to each other too fast, and wait for the owner to release them'

export const pairOf = (one: string, other: string): string => [one, other].sort().join(' ')

/** Counts the replies between two parties, and holds those that answer each other without end. */
export class PingPong extends EventEmitter<{ held: [last: Heading, limit: number]; released: [] }> {
  readonly #database: Database
  readonly #limit: () => number
  readonly #held: Set<string>

  constructor(database: Database, limit: () => number) {
    super()
    this.#database = database
    this.#limit = limit
    const rows = database.prepare('SELECT pair FROM rallies WHERE held').all()
    this.#held = new Set(rows.map(({ pair }) => String(pair)))
  }

  readonly hold: Hold = ({ sender, recipient, control }) =>
    this.#held.size > 0 && !control && this.isHeld(sender, recipient) ? REASON : null

  isHeld(one: string, other: string): boolean {
    return this.#held.has(pairOf(one, other))
  }

  /** A reply is a message that goes the other way than the last, or to its own sender. */
  count(message: Heading): void {
    const { sender, recipient, sentAt, control } = message
    if (control || [sender, recipient].some((id) => id === OWNER || id === MUSTER)) return
    const pair = pairOf(sender, recipient)
    if (this.#held.has(pair)) return
    const rally = this.#database.prepare('SELECT * FROM rallies WHERE pair = ?').get(pair)
    const limit = this.#limit()
    const earlier = z.array(z.number()).parse(JSON.parse(String(rally?.replies ?? '[]')))
    const replies = [...earlier, ...(rally?.last_sender === recipient ? [sentAt] : [])]
      .filter((at) => at > sentAt - RALLY_MS)
      .slice(-limit - 1)
    const held = limit > 0 && replies.length > limit
    this.#database
      .prepare(
        'INSERT OR REPLACE INTO rallies (pair, last_sender, replies, held) VALUES (?, ?, ?, ?)',
      )
      .run(pair, sender, JSON.stringify(replies), Number(held))
    if (!held) return
    this.#held.add(pair)
    this.emit('held', message, limit)
  }

  /** The count begins again. */
  release(one: string, other: string): void {
    const pair = pairOf(one, other)
    if (!this.#held.has(pair)) return
    this.#database.prepare('DELETE FROM rallies WHERE pair = ?').run(pair)
    this.#held.delete(pair)
    this.emit('released')
  }
}
