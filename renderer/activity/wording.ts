const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' })

/** To the second. */
export const clockOf = (at: number): string => CLOCK.format(at)
