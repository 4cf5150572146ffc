import { z } from 'zod'
import type { Meter } from '../contract'
import type { Reading, SessionStart } from './spool'

/** Claude's running total for a session, and how much of it was spent before this count began. */
export const Tally = z.object({
  key: z.string(),
  session: z.string(),
  before: z.number(),
  total: z.number(),
  window: z.number().nullable(),
})
export type Tally = z.infer<typeof Tally>

/**
 * A resumed session goes on from the total of its last clean exit, which has been counted already
 * or was never ours. So each launch, and each session in it, counts from its own first reading.
 */
export function tallied(
  tally: Tally | null,
  reading: Reading,
  start: SessionStart | null,
  at: number,
): Tally {
  const session = reading.session_id
  const total = reading.cost.total_cost_usd
  const window = reading.context_window?.context_window_size ?? null
  const same = tally?.session === session
  if (same && total >= tally.total) return { ...tally, total, window }
  const fresh = !same && start?.session_id === session && /^(startup|clear)$/.test(start.source)
  return { key: `${session}@${Math.round(at)}`, session, before: fresh ? 0 : total, total, window }
}

export function meterOf({ key, before, total, window }: Tally): Meter {
  return { type: 'meter', cost: { key, total: total - before }, contextWindow: window }
}
