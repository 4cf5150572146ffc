import type { Approval, Ask, Decider, Decision } from '#shared/approval'
import type { Peer } from '#shared/peer'
import { Refusal } from '#shared/refusal'

export interface Ruling {
  decision: Decision
  by: Decider
}

/** Decides a request without the owner, or gives null to leave it to the next policy. */
export type Policy = (approval: Approval, peer: Peer) => Ruling | null

/** The answers that need no rule. */
export const standingAnswer: Policy = ({ handling }, { breakers, leniency }) => {
  if (handling === 'upsell') return { decision: { verdict: 'deny' }, by: { type: 'upsell-filter' } }
  if (handling === 'breaker' && breakers === 'allow' && leniency === 'yolo')
    return { decision: { verdict: 'allow' }, by: { type: 'breaker-setting' } }
  return null
}

export const TIMED_OUT: Ruling = {
  decision: { verdict: 'deny', reason: 'Nobody answered in time.' },
  by: { type: 'timeout' },
}

/**
 * A dialog never times out: the owner may have opened it, and cancelling some ends the agent.
 * `jumpedMs` is what the clock has jumped since the request, in which nobody could answer.
 */
export function deadlineOf(
  { kind, askedAt, expiresAt }: Pick<Approval, 'kind' | 'askedAt' | 'expiresAt'>,
  denyAfterSeconds: number,
  jumpedMs: number,
): Approval['deadline'] {
  const deniedAt =
    denyAfterSeconds > 0 && kind !== 'dialog' ? askedAt + denyAfterSeconds * 1000 : null
  if (deniedAt !== null && (expiresAt === null || deniedAt < expiresAt))
    return { at: deniedAt + jumpedMs, ending: 'denied' }
  return expiresAt === null ? null : { at: expiresAt + jumpedMs, ending: 'expired' }
}

/** Refuses an answer of the wrong shape for the request. */
export function checkFit({ kind, questions, options }: Ask, decision: Decision): void {
  if (decision.verdict === 'deny') return
  if (kind === 'dialog') {
    if (decision.verdict === 'choose' && options.includes(decision.option)) return
    const choices = options.map((option) => `"${option}"`).join(', ')
    const remedy = choices ? `Choose one of ${choices} (muster choose), or deny` : 'Deny'
    throw new Refusal('invalid', `This request is a dialog. ${remedy} it to cancel.`)
  }
  if (decision.verdict === 'choose')
    throw new Refusal('invalid', 'This request is not a dialog. Allow or deny it.')
  const answers = decision.answers ?? []
  if (answers.length === questions.length && answers.every((answer) => answer.trim())) return
  throw new Refusal(
    'invalid',
    questions.length === 0
      ? 'This request is not a question, so it takes no answer.'
      : `This request asks ${questions.length} question(s). Give one answer for each (--answer), or deny it.`,
  )
}
