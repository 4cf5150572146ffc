import { EventEmitter } from 'node:events'
import { Message } from '#shared/message'
import { OWNER } from '#shared/peer'
import type { PeerRecord } from '../fleet/record'
import { newId } from '../ids'
import type { Database } from '../store/database'

const Heading = Message.omit({ body: true })
export type Heading = Omit<Message, 'body'>

const HEADING = `id, sender_name AS "from", recipient_name AS "to", recipient, status, reason, sent_at AS sentAt, id AS batch, coalesce(sender, 'owner') AS sender`
const BLANK = {
  topic: null,
  attachments: [],
  control: null,
  attempts: 0,
  wantsResult: false,
  answers: null,
  answeredBy: null,
  deliveredAt: null,
}

export class MailStore extends EventEmitter<{ changed: [Message] }> {
  readonly #database: Database

  constructor(database: Database) {
    super()
    this.setMaxListeners(0)
    this.#database = database
  }

  /** A null sender is the owner. */
  add(sender: PeerRecord | null, recipient: PeerRecord, body: string): Message {
    const id = newId('m')
    this.#database
      .prepare(
        `INSERT INTO messages (id, sender, sender_name, recipient, recipient_name, status, sent_at, body)
         VALUES (?, ?, ?, ?, ?, 'queued', ?, ?)`,
      )
      .run(
        id,
        sender?.id ?? null,
        sender?.config.name ?? OWNER,
        recipient.id,
        recipient.config.name,
        Date.now(),
        body,
      )
    return this.#announce(id)
  }

  get(id: string): Message {
    return Message.parse({
      ...BLANK,
      ...this.#database.prepare(`SELECT ${HEADING}, body FROM messages WHERE id = ?`).get(id),
    })
  }

  mark(id: string, status: Message['status'], reason: string | null = null): void {
    const { changes } = this.#database
      .prepare(
        'UPDATE messages SET status = :status, reason = :reason WHERE id = :id AND (status != :status OR reason IS NOT :reason)',
      )
      .run({ id, status, reason })
    if (changes > 0) this.#announce(id)
  }

  /** All of them, or those that one peer sent or was sent. */
  list(peer?: string): Heading[] {
    return peer ? this.#select('sender = ? OR recipient = ?', peer, peer) : this.#select('1')
  }

  /** What has yet to reach a peer, in the order that it must. */
  undelivered(peer: string): Heading[] {
    return this.#select("recipient = ? AND status IN ('queued', 'delivering')", peer)
  }

  /** Whether this message has been handed to this peer, so that a receipt for it can be true. */
  wasHandedTo(peer: string, id: string): boolean {
    return this.#select("recipient = ? AND id = ? AND status != 'queued'", peer, id).length > 0
  }

  #select(condition: string, ...values: string[]): Heading[] {
    const sql = `SELECT ${HEADING} FROM messages WHERE ${condition} ORDER BY position`
    return this.#database
      .prepare(sql)
      .all(...values)
      .map((row) => Heading.parse({ ...BLANK, ...row }))
  }

  #announce(id: string): Message {
    const message = this.get(id)
    this.emit('changed', message)
    return message
  }
}
