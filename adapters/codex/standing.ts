import { describeLimit, type Limit } from '#shared/limit'
import type { Activity } from '#shared/peer'
import { excerpt } from '#shared/visible-text'
import type { Permissions, ThreadStatus, Turn } from './protocol'

const AT_REST = /^(idle|systemError)$/

export interface Evidence {
  status: ThreadStatus
  latestTurn: Turn | null
  limit: Limit | null
  /** The open requests of all its threads, and how many of those have a card. */
  requests: number
  cards: number
}

/** The status changes a moment before a turn's end, and its outcome, is told. */
export function isBusy({ status, latestTurn }: Pick<Evidence, 'status' | 'latestTurn'>): boolean {
  return (
    status.type === 'active' || (AT_REST.test(status.type) && latestTurn?.status === 'inProgress')
  )
}

export function activityOf({ status, latestTurn, limit, requests, cards }: Evidence): {
  activity: Activity
  detail: string | null
} {
  if (requests > 0) {
    return { activity: 'needs-you', detail: cards > 0 ? null : 'It asks something in its pane.' }
  }
  if (limit) return { activity: 'limited', detail: describeLimit(limit) }
  if (isBusy({ status, latestTurn })) return { activity: 'working', detail: null }
  if (!AT_REST.test(status.type)) {
    return { activity: 'unknown', detail: `Codex says that its conversation is ${status.type}.` }
  }
  const error = latestTurn?.error
  return { activity: 'idle', detail: error ? excerpt(error.message, 200) : null }
}

/** How it acts unasked, or null while it is gated. */
export function leniencyOf(permissions: Permissions): string | null {
  const { approvalPolicy, approvalsReviewer, sandboxPolicy } = permissions
  if (!/^(workspaceWrite|readOnly)$/.test(sandboxPolicy.type)) {
    return approvalPolicy === 'never' ? 'yolo' : 'no sandbox'
  }
  return approvalsReviewer === 'user' ? null : 'auto-review'
}
