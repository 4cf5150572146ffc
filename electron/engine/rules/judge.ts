import type { Approval } from '#shared/approval'
import type { RuleDraft, RuleMatch, RuleProposal, RuleScope } from '#shared/rule'
import { MAX_PATTERN_LENGTH } from '#shared/rule'
import { admits, bars, escapeGlob, parseGlob } from './glob'
import { destinationsOf } from './places'
import { catches, covers, parsePrefix } from './prefix'
import type { Reading } from './reading'
import { spell } from './shell/words'

export interface Judgement<R extends RuleDraft> {
  effect: RuleDraft['effect']
  /** Those that it took. */
  rules: R[]
}

export function inScope(scope: RuleScope, request: Pick<Approval, 'peer' | 'sessionId'>): boolean {
  if (scope.type === 'fleet') return true
  if (scope.peer !== request.peer) return false
  return scope.type === 'peer' || scope.session === request.sessionId
}

/** One denied part denies it all, and to be allowed it needs a rule for every part. Null leaves it to the owner. */
export function judge<R extends RuleDraft>(rules: R[], reading: Reading): Judgement<R> | null {
  const denying = rules.filter(({ effect }) => effect === 'deny')
  const findings = denying.map(({ match }) => denies(match, reading))
  const certain = denying.filter((_, index) => findings[index] === 'yes')
  if (certain.length > 0) return { effect: 'deny', rules: certain }
  if (reading.obstacle !== null || findings.includes('maybe')) return null
  const allowing = rules.filter(({ effect }) => effect === 'allow')
  const cover = coverOf(allowing, reading)
  return cover && { effect: 'allow', rules: cover }
}

function denies({ type, pattern }: RuleMatch, reading: Reading): 'yes' | 'maybe' | 'no' {
  const { tool, calls, touched, mentioned, territory } = reading
  if (type === 'tool') return pattern === tool ? 'yes' : 'no'
  if (type === 'path') {
    const glob = parseGlob(pattern, territory.home)
    if (bars(glob, touched, territory)) return 'yes'
    return bars(glob, mentioned, territory) ? 'maybe' : 'no'
  }
  const prefix = parsePrefix(pattern, territory.home)
  const findings = calls.map((call) => catches(prefix, call))
  if (findings.includes('yes')) return 'yes'
  return findings.includes('maybe') ? 'maybe' : 'no'
}

function coverOf<R extends RuleDraft>(rules: R[], reading: Reading): R[] | null {
  const { tool, byName, calls, paths, territory } = reading
  const parsed = <T>(type: RuleMatch['type'], parse: (pattern: string, home: string) => T) =>
    rules
      .filter(({ match }) => match.type === type)
      .map((rule) => ({ rule, pattern: parse(rule.match.pattern, territory.home) }))

  const named = rules.find(({ match }) => match.type === 'tool' && match.pattern === tool)
  if (byName && named) return [named]
  const prefixes = parsed('command', parsePrefix)
  const globs = parsed('path', parseGlob)
  const parts = [
    ...calls.map((call) =>
      prefixes.find(({ pattern }) => covers(pattern, call, territory.folders)),
    ),
    ...paths.map((path) => globs.find(({ pattern }) => admits(pattern, path, territory))),
  ]
  const used = parts.flatMap((part) => part?.rule ?? [])
  return parts.length > 0 && used.length === parts.length ? [...new Set(used)] : null
}

/** Each command with all its words, and each file by itself. A tool's name only where no path is known. */
export function propose({ tool, byName, calls, paths, obstacle }: Reading): RuleProposal {
  const all = (type: RuleMatch['type'], patterns: string[]): RuleMatch[] =>
    [...new Set(patterns)].map((pattern) => ({ type, pattern }))
  const prefixes = calls.flatMap(({ variables, words }) => {
    const loose = words.findIndex(({ exact }) => !exact)
    const known = loose < 0 ? words : words.slice(0, loose)
    const phrase = { variables: variables.filter(({ exact }) => exact), words: known }
    return known.length > 0 ? spell(phrase) : []
  })
  const matches = [
    ...all('command', prefixes),
    ...all('path', paths.flatMap(destinationsOf).map(escapeGlob)),
    ...all('tool', byName && tool && paths.length === 0 ? [tool] : []),
  ]
  const fitting = matches.filter(({ pattern }) => pattern.length <= MAX_PATTERN_LENGTH)
  const tooLong = fitting.length < matches.length ? 'It is too long for a rule.' : null
  return { matches: fitting, obstacle: obstacle ?? tooLong }
}
