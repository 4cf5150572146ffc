function format(options: Intl.DateTimeFormatOptions): (at: number) => string {
  return new Intl.DateTimeFormat(undefined, { ...options, hourCycle: 'h23' }).format
}

export const timeOf = format({ timeStyle: 'short' })
/** To the second. */
export const clockOf = format({ timeStyle: 'medium' })
export const dayOf = format({ month: 'short', day: 'numeric' })
export const momentOf = format({ dateStyle: 'medium', timeStyle: 'medium' })

/** The time, with its day unless that is today. */
export function whenOf(at: number, now: number): string {
  const today = new Date(at).toDateString() === new Date(now).toDateString()
  return today ? timeOf(at) : `${dayOf(at)}, ${timeOf(at)}`
}
