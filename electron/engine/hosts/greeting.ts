import { z } from 'zod'

/** Sets our lines apart from whatever the host's rc files print. */
export const MARK = 'MUSTER '

export const BEAT_MS = 2000
/**
 * The host ends a link that it has not heard for this long, which is sooner than the console calls
 * it offline. So a key that was stuck in the network then never arrives.
 */
export const HOST_SILENCE_MS = 7000
export const CONSOLE_SILENCE_MS = 10_000

export const Found = z.object({
  type: z.literal('found'),
  node: z.string().max(100).nullable(),
  sqlite: z.boolean(),
  /** What `tmux -V` prints. Empty if there is none. */
  tmux: z.string().max(100),
  copied: z.boolean(),
})
export type Found = z.infer<typeof Found>

/** From here on, the stream is that of the engine's socket. */
export const Ready = z.object({
  type: z.literal('ready'),
  headers: z.record(z.string().regex(/^(authorization|x-muster-[a-z-]+)$/), z.string().max(500)),
  /** For the host's shell: with a peer and a kind after it, this opens that terminal. */
  terminal: z.string().max(10_000),
  /** The path of `muster` there. */
  cli: z.string().max(4096),
})
export type Ready = z.infer<typeof Ready>
