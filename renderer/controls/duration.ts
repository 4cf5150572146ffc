export const SECOND = 1000
const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
const UNITS = [
  { size: 24 * HOUR, suffix: 'd' },
  { size: HOUR, suffix: 'h' },
  { size: MINUTE, suffix: 'm' },
] as const

export interface Duration {
  text: string
  /** Milliseconds until the text is out of date. */
  validFor: number
}

/** A span of time in its largest whole unit. */
export function describeDuration(milliseconds: number): Duration {
  const span = Math.max(0, milliseconds)
  const { size, suffix } = UNITS.find((unit) => span >= unit.size) ?? { size: SECOND, suffix: 's' }
  return { text: `${Math.floor(span / size)}${suffix}`, validFor: size - (span % size) }
}

/** Times that nobody is watching change together on this beat, since each change costs a frame. */
const SLOW_BEAT_MS = 20 * SECOND

/** The time since a moment, for a reader who does not count seconds. It may be a beat behind. */
export function describeRoughly(since: number, now: number): Duration {
  const span = Math.max(0, now - since)
  const { text, validFor } =
    span < MINUTE ? { text: '<1m', validFor: MINUTE - span } : describeDuration(span)
  return { text, validFor: Math.ceil((now + validFor) / SLOW_BEAT_MS) * SLOW_BEAT_MS - now }
}
