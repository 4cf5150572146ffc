import type { Decision } from '#shared/approval'

/** What is known a moment after a request has left the pane without our answer. */
export interface Aftermath {
  /** No and Escape end the hook. Yes leaves it running, and so does a breaker that gives up. */
  hookAlive: boolean
  /** Claude's own, or null if it keeps none or has exited. */
  status: string | null
  /** Muster's own Escape, or the breaker's clock, may be what closed the dialog. */
  otherCause: boolean
}

/** The owner's answer in the pane, or null where the evidence is mixed. */
export function paneVerdict({ hookAlive, status, otherCause }: Aftermath): Decision | null {
  if (otherCause || status === null || status === 'waiting') return null
  if (!hookAlive) return { verdict: 'deny' }
  return status === 'busy' ? { verdict: 'allow' } : null
}
