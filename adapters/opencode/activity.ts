import { describeLimit, type Limit } from '#shared/limit'
import type { Activity } from '#shared/peer'
import { excerpt } from '#shared/visible-text'
import type { Failure, Statuses } from './api'

const DETAIL_LENGTH = 160

export interface Evidence {
  asking: boolean
  statuses: Statuses
  /** A turn is about to begin or has not quite ended, which no status shows. */
  inTurn: boolean
  limit: Limit | null
  /** The error that ended the last turn. */
  failure: Failure | null
}

export function deriveActivity(evidence: Evidence): { activity: Activity; detail: string | null } {
  if (evidence.asking) return { activity: 'needs-you', detail: null }
  if (evidence.limit) return { activity: 'limited', detail: describeLimit(evidence.limit) }
  const running = Object.values(evidence.statuses).filter(({ type }) => type !== 'idle')
  const retry = running.find(({ type }) => type === 'retry')
  if (retry) {
    const detail = excerpt(`It retries after: ${retry.message ?? 'an error'}`, DETAIL_LENGTH)
    return { activity: 'working', detail }
  }
  if (running.length > 0 || evidence.inTurn) return { activity: 'working', detail: null }
  if (!evidence.failure) return { activity: 'idle', detail: null }
  const { name, data } = evidence.failure
  const detail = excerpt(`Its last turn failed: ${data?.message ?? name}`, DETAIL_LENGTH)
  return { activity: 'idle', detail }
}
