import type { Approval } from '#shared/approval'
import { describeDuration } from '../controls/duration'

/** Null while it still waits. */
export function waitOf({ askedAt, outcome }: Approval): string | null {
  return outcome && describeDuration(outcome.at - askedAt).text
}
