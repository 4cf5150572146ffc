import { z } from 'zod'
import { JobRequest } from './job'
import { Intelligence, Letter, MAX_ATTACHMENTS, MessageBody } from './message'
import { MAX_DESCRIPTION, MUSTER, OWNER, RoleName } from './peer'
import { Name, word } from './words'

// What one machine of a fleet tells another. None of it is trusted beyond its origin.

export const MAX_FORWARDED_BYTES = 4 * 1024 * 1024
const MAX_ROLL_PARTIES = 2000
export const MAX_PARCEL_ITEMS = 200

const PartyId = z.string().regex(/^[pg]_[0-9a-f]{12}$/)
const MessageId = z.string().regex(/^m_[0-9a-f]{12}$/)
const few = <T extends z.ZodType>(item: T): z.ZodArray<T> => z.array(item).max(MAX_PARCEL_ITEMS)

/** A peer or a guest, as other machines know it. */
export const Card = z.object({
  id: PartyId,
  name: Name,
  description: word(MAX_DESCRIPTION),
  runtime: Name.nullable(),
  roles: z.array(RoleName).max(20),
  intelligence: Intelligence,
  /** Whether `@all` reaches it. */
  listens: z.boolean(),
})
export type Card = z.infer<typeof Card>

/** One machine's part of the registry. */
export const Roll = z.object({
  host: Name,
  /** The higher is the newer. */
  stamp: z.number(),
  /** New with each engine. */
  boot: z.string().max(100),
  parties: z.array(Card).max(MAX_ROLL_PARTIES),
  /** Only the console's counts: every machine, with the key that it signs with on the relay. */
  members: z.record(Name, z.string().max(200).nullable()),
})
export type Roll = z.infer<typeof Roll>

export const Forwarded = z.object({
  id: MessageId,
  sender: z.union([PartyId, z.literal([OWNER, MUSTER])]),
  from: Name,
  recipient: z.union([PartyId, z.literal(OWNER)]),
  topic: Letter.shape.topic,
  body: MessageBody,
  wantsResult: z.boolean(),
  answers: z.string().max(64).nullable(),
  /** How often it has been sent before. */
  attempts: z.number(),
  files: z.array(z.object({ name: z.string().max(255), base64: z.string() })).max(MAX_ATTACHMENTS),
})
export type Forwarded = z.infer<typeof Forwarded>

/** `unknown` says that it never arrived, so that its sender sends it again. */
export const Receipt = z.object({
  id: MessageId,
  fate: z.enum(['delivered', 'failed', 'unknown']),
  reason: z.string().max(1000).nullable(),
})
export type Receipt = z.infer<typeof Receipt>

/** To take the same one twice changes nothing. */
export const Parcel = z.object({
  letters: few(Forwarded),
  receipts: few(Receipt),
  /** Letters that were sent earlier, and have no receipt. */
  asks: few(MessageId),
  /** What peers ask the console to run. */
  jobs: few(JobRequest),
})
export type Parcel = z.infer<typeof Parcel>

/** Names what a parcel held, once it is in safe hands. */
export const Stub = Parcel.extend({ letters: few(MessageId), jobs: few(z.string()) })
export type Stub = z.infer<typeof Stub>

export function stubOf({ letters, jobs, ...rest }: Parcel): Stub {
  return { ...rest, letters: letters.map(({ id }) => id), jobs: jobs.map(({ id }) => id) }
}
