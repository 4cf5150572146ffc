import { describeLimit, type Limit } from '#shared/limit'
import type { Activity } from '#shared/peer'
import type { Status } from './status-file'

export interface Evidence {
  /** A permission request waits for the owner. */
  asking: boolean
  /** When the last such request was settled. */
  lastSettledAt: number
  status: Status | null
  /** What the hooks last implied, which is blind to Escape. */
  hooked: Activity
  /** The API error that ended the last turn. */
  failure: string | null
}

export interface Derived {
  activity: Activity
  detail: string | null
  /** It changes after this long, even with no new evidence. */
  holdsMs?: number
}

/**
 * Claude's dialog opens before its request is reported, and closes after the answer. If a rule
 * gives that answer, the owner was never needed.
 */
const DIALOG_LAG_MS = 1500

export function deriveActivity(evidence: Evidence, now: number): Derived {
  const { asking, lastSettledAt, status, failure } = evidence
  if (asking) return { activity: 'needs-you', detail: null }
  if (status?.status === 'waiting' && status.waitingFor === 'permission prompt') {
    const holdsMs = Math.max(status.statusUpdatedAt, lastSettledAt) + DIALOG_LAG_MS - now
    // A hold far longer than the lag comes of a clock that was set back.
    if (holdsMs > 0 && holdsMs < 2 * DIALOG_LAG_MS)
      return { activity: 'working', detail: null, holdsMs }
  }
  const activity = status ? (FROM_STATUS[status.status] ?? 'unknown') : evidence.hooked
  if (activity === 'needs-you') return { activity, detail: 'A dialog is open in its pane' }
  if (activity !== 'idle' || !failure) return { activity, detail: null }
  return { activity, detail: `Its last turn failed: ${failure.replaceAll('_', ' ')}` }
}

/** What is shown of a turn. A dialog does not hide a limit, since Claude opens one at a usage limit. */
export function shownActivity(
  turn: Derived,
  { asking, ending, limit }: { asking: boolean; ending: boolean; limit: Limit | null },
): Derived {
  if (asking) return turn
  if (limit) return { activity: 'limited', detail: describeLimit(limit) }
  return ending ? { activity: 'working', detail: null } : turn
}

/** The word for a permission mode in which Claude acts unasked, or null for one in which it asks. */
export function leniencyOf(mode: string): string | null {
  if (['default', 'manual', 'plan', 'dontAsk'].includes(mode)) return null
  return { bypassPermissions: 'yolo', acceptEdits: 'accepts edits' }[mode] ?? `${mode} mode`
}

const FROM_STATUS: Record<string, Activity> = {
  idle: 'idle',
  // At its prompt, with a command running in the background.
  shell: 'idle',
  busy: 'working',
  waiting: 'needs-you',
}
