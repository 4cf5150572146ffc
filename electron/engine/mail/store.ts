import { EventEmitter } from 'node:events'
import { Heading, type MailControl, type Message, type Party } from '#shared/message'
import { MUSTER } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { newId } from '../ids'
import { type Database, transaction } from '../store/database'
import { ENTRY_COLUMNS, Entry, isOpen, RANK } from './entry'

type Named = Pick<Party, 'id' | 'name'>

/** One send, checked and ready to store. */
export interface Draft {
  sender: Named
  body: string
  topic?: string | undefined
  key?: string | undefined
  control?: MailControl
  wantsResult?: boolean | undefined
  copies: { id: string; recipient: Named; attachments?: string[]; answers?: string | null }[]
}

/** Held mail is delivered after later mail. Looking back this far keeps the search for it short. */
const OVERTAKERS = 200

const COLUMN_OF = {
  status: 'status',
  reason: 'reason',
  attempts: 'attempts',
  rank: 'rank',
  leaseToken: 'lease_token',
  leaseUntil: 'lease_until',
  launch: 'launch',
  doubt: 'doubt',
  deliveredAt: 'delivered_at',
} as const

export type Changes = Partial<Pick<Entry, keyof typeof COLUMN_OF>>

/** Every write to a message. It is stored before anyone hears of it. */
export class MailStore extends EventEmitter<{ changed: [Message] }> {
  readonly #database: Database
  /** The open messages of each recipient that was asked about, since every peer change asks. */
  readonly #open = new Map<string, Map<string, Entry>>()

  constructor(database: Database) {
    super()
    this.setMaxListeners(0)
    this.#database = database
  }

  add(draft: Draft): Message[] {
    transaction(this.#database, () => this.#insert(draft))
    // A listener must find all the copies in their queues.
    const entries = draft.copies.map(({ id }) => this.#reread(id))
    const messages = entries.map((entry) => ({ ...Heading.parse(entry), body: draft.body }))
    for (const message of messages) this.emit('changed', message)
    for (const { answers } of messages) if (answers) this.#announce(answers)
    return messages
  }

  change(id: string, changes: Changes): Message {
    const fields = Object.keys(changes) as (keyof Changes)[]
    const values = fields.map((field) => {
      const value = changes[field] ?? null
      return value !== null && typeof value === 'object' ? JSON.stringify(value) : value
    })
    const assignments = fields.map((field) => `${COLUMN_OF[field]} = ?`).join(', ')
    this.#database.prepare(`UPDATE messages SET ${assignments} WHERE id = ?`).run(...values, id)
    return this.#announce(id)
  }

  find(id: string): Entry | undefined {
    return this.#select('id = ?', id)[0]
  }

  entry(id: string): Entry {
    const entry = this.find(id)
    if (entry) return entry
    throw new Refusal('not-found', `There is no message ${id}. List them with: muster mail`)
  }

  withBody(heading: Heading): Message {
    const letter = this.#database
      .prepare('SELECT body FROM letters WHERE batch = ?')
      .get(heading.batch)
    return { ...Heading.parse(heading), body: String(letter?.body) }
  }

  /** What has yet to reach a recipient, in no order. */
  open(recipient: string): Entry[] {
    let entries = this.#open.get(recipient)
    if (!entries) {
      const condition = "recipient = ? AND status != 'delivered' AND status != 'failed'"
      entries = new Map(this.#select(condition, recipient).map((entry) => [entry.id, entry]))
      this.#open.set(recipient, entries)
    }
    return [...entries.values()]
  }

  /** Those for whom anything is open. */
  recipients(): string[] {
    return this.#database
      .prepare(
        "SELECT DISTINCT recipient FROM messages WHERE status != 'delivered' AND status != 'failed'",
      )
      .all()
      .map(({ recipient }) => String(recipient))
  }

  sentWith(sender: string, key: string): Entry[] {
    return this.#select(
      'batch = (SELECT batch FROM letters WHERE sender = ? AND key = ?)',
      sender,
      key,
    )
  }

  leasedWith(token: string): Entry | undefined {
    return this.#select('lease_token = ?', token)[0]
  }

  lastReceivedBy(recipient: string): Entry | undefined {
    const latest = `SELECT position, delivered_at FROM messages
      WHERE recipient = ? AND status = 'delivered' ORDER BY position DESC LIMIT ${OVERTAKERS}`
    const last = `SELECT position FROM (${latest}) ORDER BY delivered_at DESC, position DESC LIMIT 1`
    return this.#select(`position = (${last})`, recipient)[0]
  }

  hasHandedTo(launch: string): boolean {
    const sql = "SELECT 1 FROM messages WHERE launch = ? AND status != 'failed' LIMIT 1"
    return this.#database.prepare(sql).get(launch) !== undefined
  }

  #insert({ sender, body, topic, key, control, wantsResult, copies }: Draft): void {
    const database = this.#database
    const batch = newId('b')
    const rank = control ? RANK.control : sender.id === MUSTER ? RANK.fromMuster : RANK.usual
    const common = [
      batch,
      sender.id,
      sender.name,
      topic || null,
      control ?? null,
      wantsResult ? 1 : 0,
      Date.now(),
      rank,
    ]
    database
      .prepare('INSERT INTO letters (batch, sender, key, body) VALUES (?, ?, ?, ?)')
      .run(batch, sender.id, key ?? null, body)
    const addCopy = database.prepare(
      `INSERT INTO messages (batch, sender, sender_name, topic, control, wants_result, sent_at, rank,
         id, recipient, recipient_name, attachments, answers)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    )
    const count = database.prepare(
      `INSERT INTO routes (sender, recipient, sent, latest) VALUES (?, ?, 1, ?)
       ON CONFLICT DO UPDATE SET sent = sent + 1, latest = excluded.latest`,
    )
    const settle = database.prepare(
      'UPDATE messages SET answered_by = ? WHERE id = ? AND answered_by IS NULL',
    )
    for (const { id, recipient, attachments = [], answers = null } of copies) {
      const own = [id, recipient.id, recipient.name, JSON.stringify(attachments), answers]
      count.run(sender.id, recipient.id, addCopy.run(...common, ...own).lastInsertRowid)
      if (answers) settle.run(id, answers)
    }
  }

  #select(condition: string, ...values: string[]): Entry[] {
    return this.#database
      .prepare(`SELECT ${ENTRY_COLUMNS} FROM messages WHERE ${condition}`)
      .all(...values)
      .map((row) => Entry.parse(row))
      .sort((a, b) => a.position - b.position)
  }

  #reread(id: string): Entry {
    const entry = this.entry(id)
    const open = this.#open.get(entry.recipient)
    if (isOpen(entry)) open?.set(id, entry)
    else open?.delete(id)
    return entry
  }

  #announce(id: string): Message {
    const message = this.withBody(this.#reread(id))
    this.emit('changed', message)
    return message
  }
}
