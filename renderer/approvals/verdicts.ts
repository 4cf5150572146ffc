import type { Ask, Outcome } from '#shared/approval'
import { describeOutcome } from '#shared/audit'

/** Whether a bare yes or no answers it, so that it can be decided together with others. */
export function takesPlainVerdict({ kind }: Pick<Ask, 'kind'>): boolean {
  return kind !== 'question' && kind !== 'dialog'
}

export function describeEnding(outcome: Outcome): string {
  return `${outcome.type === 'expired' ? 'expired: ' : ''}${describeOutcome(outcome)}`
}

interface Attempt {
  peerName: string
  /** Why the engine refused. Null if it did not. */
  problem: string | null
}

/** Null if every one went through. */
export function describeFailures(verdict: 'allow' | 'deny', attempts: Attempt[]): string | null {
  const problems = attempts.flatMap(({ peerName, problem }) =>
    problem === null ? [] : `${peerName}: ${problem}`,
  )
  if (problems.length === 0) return null
  const done = `${attempts.length - problems.length} of ${attempts.length}`
  return [`${verdict === 'allow' ? 'Allowed' : 'Denied'} ${done}.`, ...problems].join(' ')
}
