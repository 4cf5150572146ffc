import { z } from 'zod'
import { Approval } from './approval'
import { PeerId } from './peer'

export const MAX_PATTERN_LENGTH = 4096

const Pattern = z
  .string()
  .trim()
  .min(1, 'is empty')
  .max(MAX_PATTERN_LENGTH, `is longer than ${MAX_PATTERN_LENGTH} characters`)

export const RuleMatch = z.object({
  /** The first words of a command, a glob of paths, or a tool's name. */
  type: z.enum(['command', 'path', 'tool']),
  pattern: Pattern,
})
export type RuleMatch = z.infer<typeof RuleMatch>

export const RuleScope = z.discriminatedUnion('type', [
  /** One conversation of a peer, by the runtime's id for it. */
  z.object({ type: z.literal('session'), peer: PeerId, session: z.string().min(1).max(200) }),
  z.object({ type: z.literal('peer'), peer: PeerId }),
  z.object({ type: z.literal('fleet') }),
])
export type RuleScope = z.infer<typeof RuleScope>

export const RuleDraft = z.object({
  effect: z.enum(['allow', 'deny']),
  match: RuleMatch,
  scope: RuleScope,
})
export type RuleDraft = z.infer<typeof RuleDraft>

export const Rule = RuleDraft.extend({ id: z.string(), createdAt: z.number() })
export type Rule = z.infer<typeof Rule>

export const RuleProposal = z.object({
  /** The narrowest matches that together cover the request: one for each part of a command. */
  matches: z.array(RuleMatch),
  /** Why no rule can allow it, if none can. The matches may still serve to deny. */
  obstacle: z.string().nullable(),
})
export type RuleProposal = z.infer<typeof RuleProposal>

export const RulePreview = z.object({
  /** How many of the latest requests, waiting or past, were put to the rules alone. */
  examined: z.number(),
  matched: z.number(),
  /** The first few that matched, newest first. */
  latest: z.array(Approval),
  /** The ids of all waiting requests that saving would decide, with the saved rules' help. */
  decides: z.array(z.string()),
})
export type RulePreview = z.infer<typeof RulePreview>

/** Such as `allow command npm test`. */
export function describeRule({ effect, match }: Pick<RuleDraft, 'effect' | 'match'>): string {
  return `${effect} ${match.type} ${match.pattern}`
}
