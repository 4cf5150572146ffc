import { z } from 'zod'

/** One step of a conversation, as readable text. */
export const Entry = z.object({
  /** Unique within its session. An entry that is read again replaces the one with its key. */
  key: z.string(),
  at: z.number(),
  /** A `note` is what befell the conversation: an interrupt, a compaction, an API error. */
  kind: z.enum(['prompt', 'reply', 'call', 'result', 'note']),
  /** Of a call or its result. */
  tool: z.string().nullable(),
  /** A prompt as the model got it, a reply's Markdown, a call's command or input, or its output. */
  text: z.string(),
})
export type Entry = z.infer<typeof Entry>
