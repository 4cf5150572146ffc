import { wordsOf } from '#shared/activity'
import type { Approval } from '#shared/approval'
import { type AuditQuery, describeOutcome, remarkOf } from '#shared/audit'

/** The newest requests that match a search, with none left out between the first and the last. */
export interface Trail<T extends Identified = Approval> {
  approvals: T[]
  more: boolean
}

type Identified = Pick<Approval, 'id'>

/** Renews the top of the trail. What was loaded below stays, provided that it joins up. */
export function withFirstPage<T extends Identified>(trail: Trail<T>, page: Trail<T>): Trail<T> {
  const joint = trail.approvals.findIndex(({ id }) => id === page.approvals.at(-1)?.id)
  if (!page.more || joint < 0) return page
  return { approvals: [...page.approvals, ...trail.approvals.slice(joint + 1)], more: trail.more }
}

/** A page that was asked for after another request than the last would leave a gap. */
export function withNextPage<T extends Identified>(
  trail: Trail<T>,
  after: string,
  page: Trail<T>,
): Trail<T> {
  if (trail.approvals.at(-1)?.id !== after) return trail
  return { approvals: [...trail.approvals, ...page.approvals], more: page.more }
}

/** Updates a request that is already listed, or drops it if it matches no more. */
export function withChange<T extends Identified>(
  trail: Trail<T>,
  changed: T,
  matches: boolean,
): Trail<T> {
  const index = trail.approvals.findIndex(({ id }) => id === changed.id)
  if (index < 0) return trail
  return { ...trail, approvals: trail.approvals.toSpliced(index, 1, ...(matches ? [changed] : [])) }
}

/** Lets the oldest go, for a later page to bring again. */
export function withAtMost<T extends Identified>(trail: Trail<T>, most: number): Trail<T> {
  const { approvals } = trail
  return approvals.length > most ? { approvals: approvals.slice(0, most), more: true } : trail
}

/** False if the engine's search cannot find it, and so need not read every request again. */
export function mayMatch(approval: Approval, { text, peer }: AuditQuery): boolean {
  const { outcome } = approval
  const searched = [
    approval.id,
    approval.peerName,
    approval.kind,
    approval.tool,
    approval.summary,
    approval.content,
    JSON.stringify(approval.risks),
    JSON.stringify(approval.details),
    approval.note,
    approval.cwd,
    approval.subagent,
    outcome && describeOutcome(outcome),
    remarkOf(outcome),
  ]
    .join(' ')
    .toLowerCase()
  return (!peer || peer === approval.peer) && wordsOf(text).every((word) => searched.includes(word))
}
