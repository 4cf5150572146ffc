import { z } from 'zod'
import { Control } from './runtime'

export const MAX_BODY_BYTES = 256 * 1024
export const MAX_ATTACHMENTS = 20
export const MAX_ATTACHMENT_BYTES = 50 * 1024 * 1024

const hasNoNul = (text: string): boolean => !text.includes('\0')

export const MessageBody = z
  .string()
  .regex(/\S/, 'the message is empty')
  .refine(hasNoNul, 'the message holds a NUL character; attach binary data as a file')
  .refine(
    (body) => body.length <= MAX_BODY_BYTES && utf8Length(body) <= MAX_BODY_BYTES,
    'the message is over 256 KB; put it in a file and attach that',
  )

/** One who sends or gets mail: a peer, an enrolled guest, the owner, or Muster itself. */
export const Party = z.object({
  /** A peer's or a guest's id, `owner` or `muster`. */
  id: z.string(),
  name: z.string(),
  kind: z.enum(['peer', 'guest', 'owner', 'muster']),
  description: z.string(),
  /** A peer's. Null for the rest. */
  runtime: z.string().nullable(),
  roles: z.array(z.string()),
  /** Set if it is on another machine. Its name then begins with this and a slash. */
  host: z.string().optional(),
})
export type Party = z.infer<typeof Party>

/** What is behind a party's mail: a model, a person, or a service. */
export const Intelligence = z.enum(['artificial', 'natural', 'absent'])
export type Intelligence = z.infer<typeof Intelligence>

/** The address of every agent. */
export const EVERYONE = '@all'

/** Each is a party's name or id, `@ROLE`, or `@all`. The last two leave out the sender. */
export const Addresses = z.array(z.string().min(1).max(65)).min(1, 'name a recipient').max(500)

export const Letter = z.object({
  to: Addresses,
  body: MessageBody,
  topic: z
    .string()
    .max(200, 'longer than 200 characters')
    .refine(hasNoNul, 'holds a NUL character')
    .optional(),
  /** Absolute paths of files, which are copied before the send succeeds. */
  attachments: z
    .array(z.string().max(4096).startsWith('/', 'give an absolute path'))
    .max(MAX_ATTACHMENTS, `a message takes at most ${MAX_ATTACHMENTS}`)
    .optional(),
  /** Each recipient owes a result until it sends a message that `answers` its copy. */
  wantsResult: z.boolean().optional(),
  /** The id of a message that the sender got, to which this is the result. */
  answers: z.string().min(1, 'give the id of a message').max(64).optional(),
  /** Sending again with the same key stores nothing, and gives the messages of the first time. */
  key: z.string().min(1).max(200).optional(),
})
export type Letter = z.infer<typeof Letter>

export const MailControl = Control.exclude(['interrupt'])
export type MailControl = z.infer<typeof MailControl>

/** One recipient's copy. */
export const Message = z.object({
  id: z.string(),
  /** The same on all the copies of one send. */
  batch: z.string(),
  /** The names that the two parties had when this was sent. */
  from: z.string(),
  to: z.string(),
  /** Their ids. */
  sender: z.string(),
  recipient: z.string(),
  topic: z.string().nullable(),
  body: z.string(),
  /** The paths of the recipient's copies. */
  attachments: z.array(z.string()),
  /** A control has no body. It goes ahead of the messages that wait. */
  control: MailControl.nullable(),
  status: z.enum(['queued', 'delivering', 'delivered', 'failed']),
  /** Why it waits, or why it failed. */
  reason: z.string().nullable(),
  /** How often it has been leased. A retry begins the count again. */
  attempts: z.number(),
  wantsResult: z.boolean(),
  answers: z.string().nullable(),
  /** The id of the result, once there is one. */
  answeredBy: z.string().nullable(),
  sentAt: z.number(),
  deliveredAt: z.number().nullable(),
})
export type Message = z.infer<typeof Message>

export const Heading = Message.omit({ body: true })
export type Heading = z.infer<typeof Heading>

export const MAIL_SEARCH_PAGE = 100

export const MailQuery = z.object({
  /** Each word must occur, in any case: in the two names, the topic or the body. */
  text: z.string().max(500),
  /** Only messages older than the one with this id. */
  before: z.string().optional(),
})
export type MailQuery = z.infer<typeof MailQuery>

/** Each excerpt begins a little before the first word that was searched for. */
export const FoundMail = z.object({
  messages: z.array(Heading.extend({ excerpt: z.string() })),
  more: z.boolean(),
})
export type FoundMail = z.infer<typeof FoundMail>

const Side = z.object({
  id: z.string(),
  /** Its name now, or its last one if it is gone. */
  name: z.string(),
  /** How many messages it has sent to the other side. */
  sent: z.number(),
})

/** All the mail between two parties. */
export const Correspondence = z.object({
  /** In the order of their ids. */
  sides: z.tuple([Side, Side]),
  latest: Heading.extend({ excerpt: z.string() }),
  /** Queued or being delivered. What waits for the owner is unread. */
  waiting: z.number(),
  failed: z.number(),
  /** Results that were asked for and have not come. */
  owed: z.number(),
  /** The two wrote to each other too fast, and their mail waits until the owner releases it. */
  held: z.boolean(),
})
export type Correspondence = z.infer<typeof Correspondence>

function utf8Length(text: string): number {
  let bytes = 0
  for (const character of text) {
    const point = character.codePointAt(0) ?? 0
    bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4
  }
  return bytes
}

/** Nobody owes a result for a message that will not reach them. */
export function isOwed({ wantsResult, answeredBy, status }: Heading): boolean {
  return wantsResult && answeredBy === null && status !== 'failed'
}
