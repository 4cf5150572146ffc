import type { Approval } from '#shared/approval'
import { describeDuration } from '../controls/duration'

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short', hourCycle: 'h23' })
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
const IN_FULL = new Intl.DateTimeFormat(undefined, {
  dateStyle: 'medium',
  timeStyle: 'medium',
  hourCycle: 'h23',
})

export const timeOf = (at: number): string => TIME.format(at)
export const dayOf = (at: number): string => DAY.format(at)
export const momentOf = (at: number): string => IN_FULL.format(at)

/** Null while it still waits. */
export function waitOf({ askedAt, outcome }: Approval): string | null {
  return outcome && describeDuration(outcome.at - askedAt).text
}
