import type { DatabaseSync } from 'node:sqlite'
import { z } from 'zod'
import { parseJson } from '#shared/json'
import { totalTokens } from '#shared/usage'
import type { TranscriptBatch, TranscriptSource, Transcripts } from '../transcripts'
import { endingOf, partEntries, StoredMessage, StoredPart, spendingOf } from './entries'
import { readStore, storePlace } from './store'

const BATCH_CHARACTERS = 4 * 1024 * 1024

/**
 * By session, the time and id of its last finished reply. OpenCode rewrites rows in place until
 * then, so whatever follows that reply is read again each time.
 */
const Cursor = z.record(z.string(), z.tuple([z.number(), z.string()]))

const PartRow = z.object({ id: z.string(), data: z.string() })
const MessageRow = PartRow.extend({ created: z.number() })

const FAMILY = `
  WITH RECURSIVE family(id) AS (
    SELECT ? UNION SELECT session.id FROM session JOIN family ON parent_id = family.id
  ) SELECT id FROM family`
const MESSAGES = `
  SELECT id, time_created AS created, data FROM message
  WHERE session_id = ? AND (time_created, id) > (?, ?) ORDER BY time_created, id`
const PARTS = 'SELECT id, data FROM part WHERE message_id = ? ORDER BY id'

export const transcripts: Transcripts = { read: readTranscript }

export function readTranscript(
  { conversation, env }: TranscriptSource,
  cursor: string | null,
  batchCharacters = BATCH_CHARACTERS,
): TranscriptBatch | null {
  return readStore(storePlace(env), conversation.id, (store) => {
    const reading = new Reading(store, cursor, batchCharacters)
    const family = store.prepare(FAMILY).all(conversation.id)
    const whole = family.every(({ id }) => reading.add(String(id), id === conversation.id))
    return { ...reading.batch, more: !whole }
  })
}

class Reading {
  readonly #store: DatabaseSync
  readonly #cursor: z.infer<typeof Cursor>
  readonly #found: Omit<TranscriptBatch, 'cursor' | 'more'> = {
    entries: [],
    spendings: [],
    context: null,
  }
  #room: number

  constructor(store: DatabaseSync, cursor: string | null, room: number) {
    this.#store = store
    this.#cursor = parsed(Cursor, cursor ?? '') ?? {}
    this.#room = room
  }

  get batch(): Omit<TranscriptBatch, 'more'> {
    const entries = this.#found.entries.toSorted((one, other) => one.at - other.at)
    return { ...this.#found, entries, cursor: JSON.stringify(this.#cursor) }
  }

  /** Of a subagent's session, only what it spent. False if the batch is full. */
  add(session: string, own: boolean): boolean {
    const from = this.#cursor[session] ?? [0, '']
    const messages = this.#store.prepare(MESSAGES)
    for (const raw of messages.iterate(session, ...from)) {
      const row = MessageRow.parse(raw)
      const message = this.#parse(StoredMessage, row.data)
      if (!message) continue
      const toolsDone = !own || this.#addEntries(row.id, message)
      this.#addSpending(message, own)
      if (message.time.completed === undefined || !toolsDone) continue
      this.#cursor[session] = [row.created, row.id]
      if (this.#room <= 0) return false
    }
    return true
  }

  /** False while a tool of the message still runs, as that of a `!` line can after its end. */
  #addEntries(id: string, message: StoredMessage): boolean {
    let toolsDone = true
    for (const row of PartRow.array().parse(this.#store.prepare(PARTS).all(id))) {
      const part = this.#parse(StoredPart, row.data)
      if (part) this.#found.entries.push(...partEntries(row.id, part, message))
      if (part?.type === 'tool' && part.state.time?.end === undefined) toolsDone = false
    }
    this.#found.entries.push(...endingOf(id, message))
    return toolsDone
  }

  #addSpending(message: StoredMessage, own: boolean): void {
    const spending = spendingOf(message)
    if (!spending) return
    this.#found.spendings.push(spending)
    // All that a compaction leaves is what it wrote.
    const tokens = message.summary === true ? spending.output : totalTokens(spending)
    if (own) this.#found.context = { tokens, window: null }
  }

  #parse<T>(schema: z.ZodType<T>, json: string): T | undefined {
    this.#room -= json.length
    return parsed(schema, json)
  }
}

function parsed<T>(schema: z.ZodType<T>, json: string): T | undefined {
  return schema.safeParse(parseJson(json)).data
}
