import { z } from 'zod'

/** What keeps a peer's model from answering. */
export const Limit = z.object({
  cause: z.enum(['rate-limit', 'overload', 'login']),
  /** The runtime's own words, without what changes from one retry to the next. */
  text: z.string(),
  /** When the runtime says that it ends. Never a guess, and never the time of a retry. */
  resetsAt: z.number().nullable(),
})
export type Limit = z.infer<typeof Limit>

const CAUSES: Record<Limit['cause'], string> = {
  'rate-limit': 'Rate limited',
  overload: 'The model is overloaded',
  login: 'Its login is refused',
}

/** The `detail` of a peer that is `limited`. */
export function describeLimit({ cause, text }: Limit): string {
  return text ? `${CAUSES[cause]}: ${text}` : CAUSES[cause]
}

/** Such as `at 15:00`, with the date where that is not the day of `now`. */
export function describeReset(resetsAt: number, now: number): string {
  const reset = new Date(resetsAt)
  const clock = `at ${reset.toTimeString().slice(0, 5)}`
  if (reset.toDateString() === new Date(now).toDateString()) return clock
  return `on ${reset.toLocaleDateString('en', { month: 'short', day: 'numeric' })} ${clock}`
}
