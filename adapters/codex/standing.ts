import type { Activity } from '#shared/peer'
import { excerpt } from '#shared/visible-text'
import type { Permissions, ThreadStatus, Turn } from './protocol'

const LIMIT = /^(usage|rate|\w+Spend)LimitExceeded$/

export interface Evidence {
  status: ThreadStatus
  latestTurn: Turn | null
  /** The open requests of all its threads, and how many of those have a card. */
  requests: number
  cards: number
}

export function activityOf({ status, latestTurn, requests, cards }: Evidence): {
  activity: Activity
  detail: string | null
} {
  if (requests > 0) {
    return { activity: 'needs-you', detail: cards > 0 ? null : 'It asks something in its pane.' }
  }
  if (status.type === 'active') return { activity: 'working', detail: null }
  if (status.type !== 'idle' && status.type !== 'systemError') {
    return { activity: 'unknown', detail: `Codex says that its conversation is ${status.type}.` }
  }
  const error = latestTurn?.error
  if (!error) return { activity: 'idle', detail: null }
  const activity = LIMIT.test(String(error.codexErrorInfo)) ? 'limited' : 'idle'
  return { activity, detail: excerpt(error.message, 200) }
}

/** How it acts unasked, or null while it is gated. */
export function leniencyOf(permissions: Permissions): string | null {
  const { approvalPolicy, approvalsReviewer, sandboxPolicy } = permissions
  if (!/^(workspaceWrite|readOnly)$/.test(sandboxPolicy.type)) {
    return approvalPolicy === 'never' ? 'yolo' : 'no sandbox'
  }
  return approvalsReviewer === 'user' ? null : 'auto-review'
}
