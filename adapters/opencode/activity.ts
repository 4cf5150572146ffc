import type { Activity } from '#shared/peer'
import { excerpt } from '#shared/visible-text'
import type { Failure, Statuses } from './api'

/** While it retries, OpenCode gives only the provider's words, and no status code. */
const RATE_LIMIT = /rate.?limit|too many requests|usage limit|quota|\b429\b/i

const DETAIL_LENGTH = 160

export interface Evidence {
  asking: boolean
  statuses: Statuses
  /** A prompt is stored, and its turn is about to begin. */
  prompted: boolean
  /** The error that ended the last turn. */
  failure: Failure | null
}

export function deriveActivity(evidence: Evidence): { activity: Activity; detail: string | null } {
  if (evidence.asking) return { activity: 'needs-you', detail: null }
  const running = Object.values(evidence.statuses).filter(({ type }) => type !== 'idle')
  const retry = running.find(({ type }) => type === 'retry')
  if (retry) {
    const cause = retry.message ?? 'an error'
    const detail = excerpt(`It retries after: ${cause}`, DETAIL_LENGTH)
    return { activity: RATE_LIMIT.test(cause) ? 'limited' : 'working', detail }
  }
  if (running.length > 0 || evidence.prompted) return { activity: 'working', detail: null }
  if (!evidence.failure) return { activity: 'idle', detail: null }
  const { name, data } = evidence.failure
  const detail = excerpt(`Its last turn failed: ${data?.message ?? name}`, DETAIL_LENGTH)
  return { activity: data?.statusCode === 429 ? 'limited' : 'idle', detail }
}
