import { z } from 'zod'
import type { Decider, Outcome, Surface } from './approval'
import { PeerId } from './peer'

export const Ending = z.enum(['waiting', 'allowed', 'denied', 'chosen', 'withdrawn', 'expired'])
export type Ending = z.infer<typeof Ending>

export const AUDIT_PAGE = 200

export const AuditQuery = z.object({
  /** Each word must occur, in any case: in the peer's name, the request, the answer or the decider. */
  text: z.string().max(1000).optional(),
  peer: PeerId.optional(),
  ending: Ending.optional(),
  since: z.number().optional(),
  /** The id of the last request on the page before. */
  after: z.string().optional(),
})
export type AuditQuery = z.infer<typeof AuditQuery>

const BY_VERDICT = { allow: 'allowed', deny: 'denied', choose: 'chosen' } as const

export function endingOf(outcome: Outcome | null): Ending {
  if (!outcome) return 'waiting'
  return outcome.type === 'decided' ? BY_VERDICT[outcome.decision.verdict] : outcome.type
}

const SURFACES: Record<Surface, string> = {
  window: 'in the window',
  cli: 'on the command line',
  pane: 'in the pane',
  api: 'through the socket',
}

/** To follow a verb: `by you in the window`. */
export function describeDecider(by: Decider): string {
  switch (by.type) {
    case 'owner':
      return `by you ${SURFACES[by.surface]}${by.always ? `, and from then on: ${by.always}` : ''}`
    case 'rule':
      return `by rule: ${by.rules.map(({ wording }) => wording).join('; ')}`
    case 'router':
      return `${by.device ? `on ${by.device}, through` : 'by'} the router ${by.router}`
    case 'timeout':
      return 'by the timeout'
    case 'breaker-setting':
      return "by the peer's circuit-breaker setting"
    case 'upsell-filter':
      return 'by Muster, as an upsell'
  }
}

/** To follow "was": `denied by the timeout`. */
export function describeOutcome(outcome: Outcome): string {
  if (outcome.type === 'withdrawn') return 'withdrawn, as its peer stopped asking'
  if (outcome.type === 'expired') return 'given up by its peer, unanswered'
  const { decision, by } = outcome
  const verb = decision.verdict === 'choose' ? `answered "${decision.option}"` : endingOf(outcome)
  return `${verb} ${describeDecider(by)}`
}

/** What the owner added to a verdict: the reason, or the answers. */
export function remarkOf(outcome: Outcome | null): string | null {
  if (outcome?.type !== 'decided' || outcome.decision.verdict === 'choose') return null
  const { decision } = outcome
  return (decision.verdict === 'deny' ? decision.reason : decision.answers?.join('; ')) || null
}
