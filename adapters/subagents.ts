import type { PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { type Binding, TIER_PURPOSES, Tier, UNBOUND } from '#shared/tier'

export interface NativeSubagent extends Binding {
  name: string
  description: string
  prompt: string
  readOnly: boolean
}

const BRIEF = 'Do the task that you are given, and report what you did and found.'
const SWEEP_BRIEF = 'Search and read as you are asked, and report what you found. Change nothing.'

/** Refuses a definition that would take the place of something of the runtime's own. */
export function checkSubagentNames(config: PeerConfig, reserved: string[]): void {
  const clash = subagentsOf(config).find(({ name }) => reserved.includes(name))
  if (clash)
    throw new Refusal(
      'invalid',
      `${config.runtime} has its own use for the name ${clash.name}. Rename that subagent.`,
    )
}

/** The tiers, if the peer delegates to them, and the definitions that it has opted into. */
export function subagentsOf({ delegation, items, bindings }: PeerConfig): NativeSubagent[] {
  const tiers = (delegation === 'tiers' ? Tier.options : []).map((tier) => ({
    name: tier,
    tier,
    description: TIER_PURPOSES[tier],
    prompt: tier === 'sweep' ? SWEEP_BRIEF : BRIEF,
  }))
  const own = items.filter((item) => item.kind === 'subagent')
  return [...tiers, ...own].map(({ name, description, prompt, tier }) => ({
    name,
    description,
    prompt,
    readOnly: tier === 'sweep',
    ...((tier && bindings[tier]) ?? UNBOUND),
  }))
}
