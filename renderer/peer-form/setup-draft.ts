import { bind, type Preset, Setup } from '#shared/preset'
import type { Runtime } from '#shared/runtime'
import type { Bindings, Tier } from '#shared/tier'
import type { Draft } from './draft'

/** What choosing a tier changes. A sweep takes away what it cannot have, in plain view. */
export function tierChanges(
  tier: Tier | null,
  runtime: Runtime,
  bindings: Bindings,
): Partial<Draft> {
  const { model, effort } = bind(runtime, bindings, tier)
  return {
    tier,
    bindings,
    model: model ?? '',
    effort: effort ?? '',
    ...(tier === 'sweep' && {
      delegation: 'off',
      review: null,
      approval: 'gated',
      writableRoots: '',
    }),
  }
}

export function presetChanges(
  preset: Preset,
  runtime: Runtime,
  bindings: Bindings,
): Partial<Draft> {
  return { ...Setup.parse(preset), ...tierChanges(preset.tier, runtime, bindings) }
}

/** A peer that has its copy of the tiers keeps it, until a tier is chosen again. */
export function firstBindings(draft: Draft, bindings: Bindings): Partial<Draft> {
  return Object.keys(draft.bindings).length > 0 ? {} : { bindings }
}

export function followsPreset(draft: Draft, preset: Preset): boolean {
  return JSON.stringify(Setup.parse(draft)) === JSON.stringify(Setup.parse(preset))
}
