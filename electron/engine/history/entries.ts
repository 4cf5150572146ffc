import { z } from 'zod'
import { anyOf, type Entry, Hit, Passage, searchTerms } from '#shared/history'
import { excerpt } from '#shared/visible-text'
import type { HistoryDatabase } from './database'
import { whole } from './ledger'
import { type KeyedPassage, passagesOf } from './passages'
import type { StoredSession } from './sessions'

const EXCERPT_LENGTH = 200
/** How much of an excerpt comes before the match. */
const LEAD_LENGTH = 40

/** A capital, which no folded term holds. */
const SEPARATOR = 'X'

export interface Search {
  text: string
  peers: string[]
  limit: number
}

const Placed = z.object({ number: z.number(), position: z.number() })
const Found = Hit.omit({ excerpt: true }).extend({ text: z.string() })

/** The text of every session, and the search through it. */
export class Entries {
  readonly #database: HistoryDatabase

  constructor(database: HistoryDatabase) {
    this.#database = database
    database.define('fold', fold)
    database.define('holds', (text, terms) => {
      const folded = fold(text)
      return Number(terms.split(SEPARATOR).every((term) => folded.includes(term)))
    })
  }

  /** Gives the first position that is new or has changed, if any. */
  store(session: StoredSession, entries: Entry[]): number | null {
    const placed = entries
      .flatMap(passagesOf)
      .flatMap((passage) => this.#put(session, passage) ?? [])
    if (placed.length === 0) return null
    // In one statement, because FTS5 writes a segment at the end of each.
    this.#database.run(
      `INSERT OR REPLACE INTO trigrams (rowid, text) SELECT number, fold(text) FROM entries
       WHERE number IN (SELECT value FROM json_each(?)) ORDER BY number`,
      JSON.stringify(placed.map(({ number }) => number)),
    )
    return placed.reduce((first, { position }) => Math.min(first, position), Infinity)
  }

  page({ number }: StoredSession, from: number, count: number): Passage[] {
    return this.#database.all(
      Passage,
      `SELECT position, at, kind, tool, sender AS "from", text, omitted FROM entries
       WHERE session = :number AND position >= :from ORDER BY position LIMIT :count`,
      { number, from, count },
    )
  }

  /**
   * A term matches anywhere, so part of an identifier, a path or a Chinese sentence is found.
   * Trigrams narrow the entries down, and the newest of those are tested until there are enough.
   */
  search({ text, peers, limit }: Search): { hits: Hit[]; more: boolean } {
    const terms = searchTerms(text.replaceAll('\0', '␀'))
    if (terms.length === 0) return { hits: [], more: false }
    const folded = terms.map(fold)
    const trigrams = [...new Set(folded.flatMap(trigramsOf))]
      .map((trigram) => `"${trigram.replaceAll('"', '""')}"`)
      .join(' ')
    const found = this.#database.all(
      Found,
      `SELECT s.peer, s.id AS session, position, at, kind, tool, sender AS "from", text
       FROM entries e INDEXED BY entries_by_time CROSS JOIN sessions s ON s.number = e.session
       WHERE (:trigrams = '' OR e.number IN (SELECT rowid FROM trigrams WHERE trigrams MATCH :trigrams))
         AND session IN (SELECT number FROM sessions WHERE peer IN (SELECT value FROM json_each(:peers)))
         AND holds(text, :terms)
       ORDER BY at DESC, e.number DESC LIMIT :limit`,
      { trigrams, peers: JSON.stringify(peers), terms: folded.join(SEPARATOR), limit: limit + 1 },
    )
    const pattern = anyOf(terms)
    const hits = found
      .slice(0, limit)
      .map(({ text, ...hit }) => ({ ...hit, excerpt: around(text, pattern) }))
    return { hits, more: found.length > limit }
  }

  forget(peer: string): void {
    const ofPeer = 'FROM entries WHERE session IN (SELECT number FROM sessions WHERE peer = ?)'
    this.#database.run(`DELETE FROM trigrams WHERE rowid IN (SELECT number ${ofPeer})`, peer)
    this.#database.run(`DELETE ${ofPeer}`, peer)
  }

  /** An entry that is read again keeps its place. Nothing is given if it is the same. */
  #put({ number }: StoredSession, passage: KeyedPassage): z.infer<typeof Placed> | undefined {
    return this.#database.all(
      Placed,
      `INSERT INTO entries (session, position, key, at, kind, tool, sender, omitted, text)
       VALUES (:number, (SELECT coalesce(max(position) + 1, 0) FROM entries WHERE session = :number),
         :key, :at, :kind, :tool, :from, :omitted, :text)
       ON CONFLICT (session, key) DO UPDATE
         SET kind = :kind, tool = :tool, sender = :from, omitted = :omitted, text = :text
         WHERE (kind, tool, sender, omitted, text) IS NOT (:kind, :tool, :from, :omitted, :text)
       RETURNING number, position`,
      { ...passage, number, at: whole(passage.at) },
    )[0]
  }
}

/** Greek's sigma is the one letter whose lower case depends on where in a word it stands. */
function fold(text: string): string {
  return text.toLowerCase().replaceAll('ς', 'σ')
}

function trigramsOf(term: string): string[] {
  const characters = [...term]
  return characters.slice(2).map((_, index) => characters.slice(index, index + 3).join(''))
}

function around(text: string, pattern: RegExp): string {
  const match = Math.max(text.search(pattern), 0)
  if (match <= LEAD_LENGTH) return excerpt(text, EXCERPT_LENGTH)
  const lead = text.slice(match - LEAD_LENGTH, match).replace(/^\S*\s+|^[\udc00-\udfff]/, '')
  return excerpt(`…${lead}${text.slice(match)}`, EXCERPT_LENGTH)
}
