const SECOND = 1000
const UNITS = [
  { size: 24 * 3600 * SECOND, suffix: 'd' },
  { size: 3600 * SECOND, suffix: 'h' },
  { size: 60 * SECOND, suffix: 'm' },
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
