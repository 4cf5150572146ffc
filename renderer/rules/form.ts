import type { Approval } from '#shared/approval'
import {
  type Rule,
  type RuleDraft,
  RuleMatch,
  type RuleProposal,
  type RuleScope,
} from '#shared/rule'

/** A rule as it is typed. The peer and the session outlast a look at a wider reach. */
export interface RuleForm {
  effect: RuleDraft['effect']
  matches: RuleMatch[]
  reach: RuleScope['type']
  peer: string | null
  session: string | null
}

const BLANK_MATCH: RuleMatch = { type: 'command', pattern: '' }

/** Starts from the narrowest scope that the request has. */
export function formForRequest(
  { peer, sessionId }: Pick<Approval, 'peer' | 'sessionId'>,
  { matches }: RuleProposal,
): RuleForm {
  return {
    effect: 'allow',
    matches: matches.length > 0 ? matches : [BLANK_MATCH],
    reach: sessionId === null ? 'peer' : 'session',
    peer,
    session: sessionId,
  }
}

export function formForRule({ effect, match, scope }: Rule): RuleForm {
  return {
    effect,
    matches: [match],
    reach: scope.type,
    peer: scope.type === 'fleet' ? null : scope.peer,
    session: scope.type === 'session' ? scope.session : null,
  }
}

export const BLANK_FORM: RuleForm = {
  effect: 'allow',
  matches: [BLANK_MATCH],
  reach: 'peer',
  peer: null,
  session: null,
}

/** Null while the form lacks the peer or the session, so that it never falls back to a wider scope. */
function scopeOf({ reach, peer, session }: RuleForm): RuleScope | null {
  if (reach === 'fleet') return { type: reach }
  if (peer === null) return null
  if (reach === 'peer') return { type: reach, peer }
  return session === null ? null : { type: reach, peer, session }
}

export function problemWith(match: RuleMatch): string | undefined {
  const issue = RuleMatch.safeParse(match).error?.issues[0]
  return issue && `The pattern ${issue.message}.`
}

/** One rule for each match. Null while any part of the form is missing or wrong. */
export function draftsOf(form: RuleForm): RuleDraft[] | null {
  const scope = scopeOf(form)
  if (!scope || form.matches.some(problemWith)) return null
  return form.matches.map((match) => ({
    effect: form.effect,
    match: RuleMatch.parse(match),
    scope,
  }))
}
