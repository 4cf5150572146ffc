import { z } from 'zod'

/** The wall clock moved by `ms` more than the time that Muster ran, between two looks at it. */
export const Jump = z.object({ before: z.number(), after: z.number(), ms: z.number() })
export type Jump = z.infer<typeof Jump>

/** Less than this is a busy machine or a small correction, which no decision minds. */
const LEAST_JUMP_MS = 1000

export interface Look {
  wall: number
  steady: number
}

/**
 * What happened between two looks that were due at most `mostMs` apart. A laptop's sleep shows as
 * a wall clock ahead of the steady one, and a frozen process as a look that is late by both.
 */
export function between(
  last: Look,
  next: Look,
  mostMs: number,
): { ranMs: number; jump: Jump | null } {
  const steadyMs = next.steady - last.steady
  // When a freeze began is not known, so none of the time counts, and no wait is cut short.
  const ranMs = steadyMs > mostMs + LEAST_JUMP_MS ? 0 : steadyMs
  const ms = Math.round(next.wall - last.wall - ranMs)
  const jumped = Math.abs(ms) >= LEAST_JUMP_MS
  return { ranMs, jump: jumped ? { before: last.wall, after: next.wall, ms } : null }
}

/**
 * How many of the jumps came before the moment at which the clock read `at`. A clock that was set
 * back reads some times twice, and the later reading is taken, so no wait is cut short. Null if it
 * has not read that time at all.
 */
export function jumpsBefore(at: number, jumps: Jump[], now: number): number | null {
  let end = now + LEAST_JUMP_MS
  for (const [index, { before, after, ms }] of [...jumps.entries()].reverse()) {
    // Other processes may have run, and left times, while this one was frozen.
    if (at <= end && at > Math.min(before + ms, after - ms)) return index + 1
    end = after - ms
  }
  return at <= end ? 0 : null
}

/** A past moment as it would read had there been no jump since. Null if there was no such moment. */
export function carried(at: number, jumps: Jump[], now: number): number | null {
  const count = jumpsBefore(at, jumps, now)
  if (count === null) return null
  const last = jumps[count - 1]
  const start = last ? Math.max(at, last.before + last.ms) : at
  return jumps.slice(count).reduce((time, { ms }) => time + ms, start)
}
