import { z } from 'zod'
import { PeerId } from './peer'

export const MAX_BODY_BYTES = 256 * 1024

export const MessageBody = z
  .string()
  .regex(/\S/, 'the message is empty')
  .refine(
    (body) => body.length <= MAX_BODY_BYTES && utf8Length(body) <= MAX_BODY_BYTES,
    'the message is over 256 KB; put it in a file and send the path',
  )

export const Message = z.object({
  id: z.string(),
  /** `owner`, or the name that the peer had when it sent this. */
  from: z.string(),
  to: z.string(),
  recipient: PeerId,
  body: z.string(),
  status: z.enum(['queued', 'delivering', 'delivered', 'failed']),
  /** Why it waits, or why it failed. */
  reason: z.string().nullable(),
  sentAt: z.number(),
})
export type Message = z.infer<typeof Message>

function utf8Length(text: string): number {
  let bytes = 0
  for (const character of text) {
    const point = character.codePointAt(0) ?? 0
    bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4
  }
  return bytes
}
