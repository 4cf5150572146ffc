import { z } from 'zod'
import { FlagValue } from './words'

/** From the strongest to the cheapest. A `sweep` can only read. */
export const Tier = z.enum(['frontier', 'helm', 'workhorse', 'sweep'])
export type Tier = z.infer<typeof Tier>

/** Null leaves the choice to the runtime. */
export const Binding = z.object({ model: FlagValue.nullable(), effort: FlagValue.nullable() })
export type Binding = z.infer<typeof Binding>

export const UNBOUND: Binding = { model: null, effort: null }

/** What each tier means on one runtime. */
export const Bindings = z.partialRecord(Tier, Binding)
export type Bindings = z.infer<typeof Bindings>

/** Said to the owner, and to an agent that chooses a subagent. */
export const TIER_PURPOSES: Record<Tier, string> = {
  frontier: 'The strongest model, for the hardest design and debugging.',
  helm: 'A strong model, to plan, steer and judge work.',
  workhorse: 'A quick model, for work that is well specified.',
  sweep: 'The cheapest model, to search and read. It changes nothing.',
}
