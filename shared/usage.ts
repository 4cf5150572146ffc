import { z } from 'zod'

const Tokens = z.object({
  /** Without those that were read from the cache or written to it. */
  input: z.number(),
  /** With those of reasoning. */
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
})
type Tokens = z.infer<typeof Tokens>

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

/** Its cost is null if none of them has one. */
export function sumOf(parts: readonly Spent[]): Spent {
  const total: Spent = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: null }
  for (const part of parts) {
    for (const kind of Tokens.keyof().options) total[kind] += part[kind]
    if (part.cost !== null) total.cost = (total.cost ?? 0) + part.cost
  }
  return total
}

/** `YYYY-MM-DD`, in this machine's time zone. */
export function dayOf(time: number | Date): string {
  const date = new Date(time)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/** So many days up to the day of `now`, oldest first. */
export function lastDays(count: number, now: number): string[] {
  const today = new Date(now)
  return Array.from({ length: count }, (_, index) =>
    dayOf(new Date(today.getFullYear(), today.getMonth(), today.getDate() - (count - 1 - index))),
  )
}

/** A process's first format loads the locale data, which takes longer than most commands do. */
function lazyFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let made: Intl.NumberFormat | undefined
  return (value) => {
    made ??= new Intl.NumberFormat('en', options)
    return made.format(value)
  }
}

const compact = lazyFormat({ notation: 'compact', maximumSignificantDigits: 3 })
const inDollars = lazyFormat({ style: 'currency', currency: 'USD' })

export function describeTokens(count: number): string {
  return count === 0 ? '0' : compact(count)
}

export function describeCost(dollars: number): string {
  return dollars > 0 && dollars < 0.005 ? '<$0.01' : inDollars(dollars)
}
