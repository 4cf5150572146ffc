import { z } from 'zod'
import type { Conversation } from '#adapters/contract'
import type { TranscriptBatch } from '#adapters/transcripts'
import { PeerSession } from '#shared/history'
import { excerpt } from '#shared/visible-text'
import type { HistoryDatabase } from './database'

const TITLE_LENGTH = 120

/** What the history needs to know of a peer as it is now. */
export interface Subject {
  peer: string
  name: string
  runtime: string
  cwd: string
  conversation: Conversation | null
  /** It may hold secrets, and is never stored. */
  env: Readonly<Record<string, string>>
}

const StoredSession = z.object({
  number: z.number(),
  peer: z.string(),
  id: z.string(),
  runtime: z.string(),
  transcript: z.string().nullable(),
  used: z.coerce.boolean(),
  standing: z.enum(['current', 'left', 'closed']),
  cursor: z.string().nullable(),
  problem: z.string().nullable(),
})
export type StoredSession = z.infer<typeof StoredSession>

const SUMMARIES = `
  SELECT id, runtime, problem,
    (SELECT substr(text, 1, 1000) FROM entries
      WHERE session = s.number AND kind IN ('prompt', 'mail') ORDER BY position LIMIT 1) AS title,
    coalesce((SELECT max(position) + 1 FROM entries WHERE session = s.number), 0) AS entries,
    coalesce((SELECT at FROM entries WHERE session = s.number AND position = 0), noted_at) AS startedAt,
    coalesce((SELECT at FROM entries WHERE session = s.number ORDER BY position DESC LIMIT 1), noted_at) AS updatedAt
  FROM sessions s`

const Summary = PeerSession.transform((session) => ({
  ...session,
  title: session.title && excerpt(session.title, TITLE_LENGTH),
}))

/** Every session that each peer has had, and how far it has been read. */
export class Sessions {
  readonly #database: HistoryDatabase

  constructor(database: HistoryDatabase) {
    this.#database = database
  }

  /** A session keeps the runtime that it was first seen with, whatever its peer runs on later. */
  note({ peer, runtime, cwd, conversation }: Subject, now: number): void {
    this.#database.run(
      "UPDATE sessions SET standing = 'left' WHERE standing = 'current' AND peer = ? AND id IS NOT ?",
      peer,
      conversation?.id ?? null,
    )
    if (!conversation) return
    const { id, transcript, used } = conversation
    this.#database.run(
      `INSERT INTO sessions (peer, id, runtime, cwd, transcript, used, standing, noted_at)
       VALUES (?, ?, ?, ?, ?, ?, 'current', ?)
       ON CONFLICT DO UPDATE SET standing = 'current', used = max(used, excluded.used),
         transcript = coalesce(excluded.transcript, transcript)`,
      peer,
      id,
      runtime,
      cwd,
      transcript,
      Number(used),
      now,
    )
  }

  find(peer: string, id: string): StoredSession | undefined {
    const sql = 'SELECT * FROM sessions WHERE peer = :peer AND id = :id'
    return this.#database.all(StoredSession, sql, { peer, id })[0]
  }

  /** Those that may have more to read. */
  unfinished(peer: string): StoredSession[] {
    const sql =
      "SELECT * FROM sessions WHERE standing IN ('current', 'left') AND peer = :peer ORDER BY number"
    return this.#database.all(StoredSession, sql, { peer })
  }

  advance({ number }: StoredSession, { cursor, context, entries }: TranscriptBatch): void {
    this.#database.run(
      `UPDATE sessions SET cursor = ?, problem = NULL, used = max(used, ?),
         context_tokens = coalesce(?, context_tokens), context_window = coalesce(?, context_window)
       WHERE number = ?`,
      cursor,
      Number(entries.length > 0),
      context?.tokens ?? null,
      context?.window ?? null,
      number,
    )
  }

  setWindow({ number }: StoredSession, window: number): void {
    this.#database.run('UPDATE sessions SET context_window = ? WHERE number = ?', window, number)
  }

  setProblem({ number }: StoredSession, problem: string | null): void {
    this.#database.run('UPDATE sessions SET problem = ? WHERE number = ?', problem, number)
  }

  close({ number }: StoredSession): void {
    const sql = "UPDATE sessions SET standing = 'closed' WHERE number = ? AND standing = 'left'"
    this.#database.run(sql, number)
  }

  summary({ number }: StoredSession): PeerSession | undefined {
    return this.#database.all(Summary, `${SUMMARIES} WHERE number = :number`, { number })[0]
  }

  summaries(peer: string): PeerSession[] {
    const wanted = "peer = :peer AND (used OR standing = 'current')"
    const sql = `${SUMMARIES} WHERE ${wanted} ORDER BY updatedAt DESC, number DESC`
    return this.#database.all(Summary, sql, { peer })
  }

  forget(peer: string): void {
    this.#database.run('DELETE FROM sessions WHERE peer = ?', peer)
  }
}
