import { z } from 'zod'
import type { Correspondence, Heading } from '#shared/message'
import { OWNER } from '#shared/peer'
import { excerpt } from '#shared/visible-text'
import type { Database } from '../store/database'
import type { Row } from '../store/reader'
import { HEADING_COLUMNS, HeadingRow } from './entry'
import { pairOf } from './ping-pong'

const EXCERPT_LENGTH = 160
const OPENING = `(SELECT substr(body, 1, ${EXCERPT_LENGTH * 4}) FROM letters WHERE batch = messages.batch) AS opening`

/** Nothing is due for a message that failed, or from a party that is gone. */
const OWED = `wants_result AND answered_by IS NULL AND status != 'failed'
  AND (recipient = '${OWNER}' OR instr(recipient_name, '/') OR +recipient IN (SELECT id FROM peers UNION SELECT id FROM guests))`

const Route = z.object({ sender: z.string(), recipient: z.string(), count: z.number() })

interface Page {
  /** The id of a message. */
  before?: string | undefined
  limit?: number | undefined
}

type Condition = [sql: string, ...values: string[]]

function withExcerpt(row: Row): Correspondence['latest'] {
  return { ...HeadingRow.parse(row), excerpt: excerpt(String(row.opening), EXCERPT_LENGTH) }
}

/** Looks things up in all the mail there ever was. Each query follows an index. */
export class Archive {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** What one party sent or was sent, or with null everyone's. Newest first. */
  latest(party: string | null, page: Page & { owed?: boolean | undefined }): Heading[] {
    if (party === null) return this.#page(page, [page.owed ? OWED : '1'])
    if (page.owed) return this.#page(page, [`${OWED} AND ? IN (sender, recipient)`, party])
    return this.#page(page, ['sender = ?', party], ['recipient = ?', party])
  }

  /** Newest first. */
  between(one: string, other: string, page: Page): Heading[] {
    const route = 'sender = ? AND recipient = ?'
    return this.#page(page, [route, one, other], [route, other, one])
  }

  batch(batch: string): Heading[] {
    return this.#page({}, ['batch = ?', batch]).reverse()
  }

  /** Oldest first. */
  unread(): Correspondence['latest'][] {
    const sql = `SELECT ${HEADING_COLUMNS}, ${OPENING} FROM messages INDEXED BY messages_open
      WHERE recipient = ? AND status != 'delivered' AND status != 'failed' ORDER BY position`
    return this.#database.prepare(sql).all(OWNER).map(withExcerpt)
  }

  /** The latest first. `nameOf` gives the name of a party that is still there. */
  correspondences(nameOf: (id: string) => string | undefined): Omit<Correspondence, 'held'>[] {
    const open = "status != 'delivered' AND status"
    const waiting = this.#countByPair(`${open} != 'failed'`, 'messages_open')
    const failed = this.#countByPair(`${open} = 'failed'`, 'messages_open')
    const owed = this.#countByPair(OWED, 'messages_owed')
    const routes = this.#database
      .prepare(
        `SELECT ${HEADING_COLUMNS}, sent, ${OPENING}
         FROM (SELECT sent, latest FROM routes) CROSS JOIN messages ON position = latest
         ORDER BY latest DESC`,
      )
      .all()
    const found = new Map<string, Omit<Correspondence, 'held'>>()
    for (const row of routes) {
      const latest = withExcerpt(row)
      const { sender, recipient, from, to } = latest
      const pair = pairOf(sender, recipient)
      const writer = { id: sender, name: nameOf(sender) ?? from, sent: 0 }
      const reader = { id: recipient, name: nameOf(recipient) ?? to, sent: 0 }
      const correspondence = found.get(pair) ?? {
        sides: sender <= recipient ? [writer, reader] : [reader, writer],
        latest,
        waiting: waiting.get(pair) ?? 0,
        failed: failed.get(pair) ?? 0,
        owed: owed.get(pair) ?? 0,
      }
      const side = correspondence.sides.find(({ id }) => id === sender)
      if (side) side.sent = Number(row.sent)
      found.set(pair, correspondence)
    }
    return [...found.values()]
  }

  #countByPair(condition: string, index: string): Map<string, number> {
    const sql = `SELECT sender, recipient, count(*) AS count FROM messages INDEXED BY ${index}
      WHERE ${condition} GROUP BY recipient, sender`
    const counts = new Map<string, number>()
    for (const row of this.#database.prepare(sql).all()) {
      const { sender, recipient, count } = Route.parse(row)
      const pair = pairOf(sender, recipient)
      counts.set(pair, (counts.get(pair) ?? 0) + count)
    }
    return counts
  }

  /** Each alternative is cut to the page by itself: with `OR`, SQLite would sort all that match. */
  #page({ before, limit = -1 }: Page, ...alternatives: Condition[]): Heading[] {
    const older = before ? 'AND position < (SELECT position FROM messages WHERE id = ?)' : ''
    const newest = 'ORDER BY position DESC LIMIT ?'
    const positions = alternatives.map(
      ([sql]) => `SELECT * FROM (SELECT position FROM messages WHERE ${sql} ${older} ${newest})`,
    )
    const values = alternatives.flatMap(([, ...own]) => [
      ...own,
      ...(before ? [before] : []),
      limit,
    ])
    return this.#database
      .prepare(
        `SELECT ${HEADING_COLUMNS} FROM messages WHERE position IN (${positions.join(' UNION ALL ')}) ${newest}`,
      )
      .all(...values, limit)
      .map((row) => HeadingRow.parse(row))
  }
}
