import { z } from 'zod'
import { Heading } from '#shared/message'
import { PeerRecord } from '../fleet/record'

/** The lower goes first. */
export const RANK = { control: 0, again: 1, fromMuster: 2, usual: 3 } as const

/** A hand-over that was committed and has no receipt. Nothing is sent again while there is one. */
const Doubt = z.object({
  runtime: z.string(),
  conversation: PeerRecord.shape.conversation,
  /** The owner has asked to send it again, so only proof that it arrived stops that. */
  overruled: z.boolean(),
})
export type Doubt = z.infer<typeof Doubt>

const json = <T extends z.ZodType>(schema: T) =>
  z.preprocess((text) => (typeof text === 'string' ? JSON.parse(text) : text), schema)

/** A row of `HEADING_COLUMNS`. */
export const HeadingRow = Heading.extend({
  attachments: json(Heading.shape.attachments),
  wantsResult: z.coerce.boolean(),
})

/** A message, with what only the post office knows of it. A row of `ENTRY_COLUMNS`. */
export const Entry = HeadingRow.extend({
  position: z.number(),
  rank: z.number(),
  /** Of a claim. A courier's lease has none. */
  leaseToken: z.string().nullable(),
  leaseUntil: z.number().nullable(),
  /** The launch that it was handed to. */
  launch: z.string().nullable(),
  doubt: json(Doubt.nullable()),
})
export type Entry = z.infer<typeof Entry>

export const HEADING_COLUMNS = `id, batch, sender_name AS "from", recipient_name AS "to", sender,
  recipient, topic, attachments, control, status, reason, attempts, wants_result AS wantsResult,
  answers, answered_by AS answeredBy, sent_at AS sentAt, delivered_at AS deliveredAt`

export const ENTRY_COLUMNS = `${HEADING_COLUMNS}, position, rank, lease_token AS leaseToken,
  lease_until AS leaseUntil, launch, doubt`

export function isOpen({ status }: Pick<Heading, 'status'>): boolean {
  return status === 'queued' || status === 'delivering'
}
