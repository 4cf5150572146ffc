import { z } from 'zod'

export const Tokens = z.object({
  /** Without those that were read from the cache or written to it. */
  input: z.number(),
  /** With those of reasoning. */
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
})
export type Tokens = z.infer<typeof Tokens>

export const Spent = Tokens.extend({
  /** In US dollars. Null where the runtime reports none. */
  cost: z.number().nullable(),
})
export type Spent = z.infer<typeof Spent>

export const PeerUsage = z.object({
  today: Spent,
  /** What its latest request held, and the most that one can. Null before its session's first. */
  context: z.object({ tokens: z.number(), window: z.number().nullable() }).nullable(),
})
export type PeerUsage = z.infer<typeof PeerUsage>

export const DayUsage = Spent.extend({
  /** `YYYY-MM-DD`, in the engine's time zone. */
  day: z.string(),
  peer: z.string(),
  /** Its name now, or its last one if it is gone. */
  name: z.string(),
})
export type DayUsage = z.infer<typeof DayUsage>

export function totalTokens({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite
}
