import { z } from 'zod'
import { DEFAULT_CONFIG, PeerConfig } from './peer'
import { Refusal } from './refusal'
import type { Runtime } from './runtime'
import { type Binding, Bindings, Tier, UNBOUND } from './tier'
import { Name } from './words'

/** The settings that a preset decides. */
export const Setup = PeerConfig.pick({
  tier: true,
  approval: true,
  delegation: true,
  review: true,
  promptMode: true,
  globalInstructions: true,
})
export type Setup = z.infer<typeof Setup>

export const Preset = Setup.extend({
  name: Name,
  description: PeerConfig.shape.description,
  /** Null suits any agent. */
  runtime: z.string().nullable(),
})
export type Preset = z.infer<typeof Preset>

export const PLAIN_PRESET: Omit<Preset, 'name'> = {
  ...Setup.parse(DEFAULT_CONFIG),
  description: '',
  runtime: null,
}

export const BUILT_IN_PRESETS: readonly Preset[] = [
  {
    ...PLAIN_PRESET,
    name: 'balanced',
    description: 'Delegates to the tiers, and has its work reviewed.',
    tier: 'helm',
    delegation: 'tiers',
    review: { effort: 'normal', family: 'other' },
  },
  {
    ...PLAIN_PRESET,
    name: 'solo',
    description: 'Works alone: no subagents and no review.',
    tier: 'helm',
    delegation: 'off',
  },
  {
    ...PLAIN_PRESET,
    name: 'vanilla',
    description: "The agent's own prompt and model, still gated.",
    promptMode: 'none',
  },
]

export const isBuiltIn = (name: string): boolean =>
  BUILT_IN_PRESETS.some((preset) => preset.name === name)

export const Catalog = z.object({
  file: z.string(),
  presets: z.array(Preset),
  /** The preset that a launch takes unless told otherwise. Never a yolo one. */
  default: z.string(),
  /** By runtime. */
  tiers: z.record(z.string(), Bindings),
  /** `about` is `presets.NAME`, `tiers.RUNTIME`, `default`, or null for the whole file. */
  problems: z.array(z.object({ about: z.string().nullable(), message: z.string() })),
})
export type Catalog = z.infer<typeof Catalog>

/** A part that cannot be read is refused, since what stands in for it could cost or allow more. */
export function requireSound({ problems }: Catalog, part?: string): void {
  const problem = problems.find(({ about }) => about === null || about === part)
  if (problem) throw new Refusal('invalid', problem.message)
}

/** With no name, the default one. */
export function presetNamed(catalog: Catalog, name?: string): Preset {
  if (name === undefined) requireSound(catalog, 'default')
  const wanted = (name ?? catalog.default).toLowerCase()
  if (!isBuiltIn(wanted)) requireSound(catalog, `presets.${wanted}`)
  const preset = catalog.presets.find((candidate) => candidate.name === wanted)
  if (preset) return preset
  const known = catalog.presets.map((candidate) => candidate.name).join(', ')
  throw new Refusal('not-found', `There is no preset "${name}". Choose one of: ${known}.`)
}

/** Whether saving under this name could replace something that the owner wrote. */
export function isTaken({ presets, problems }: Catalog, name: string): boolean {
  const unread = problems.some(({ about }) => about === `presets.${name}`)
  return !isBuiltIn(name) && (unread || presets.some((preset) => preset.name === name))
}

export function bindingsFor(catalog: Catalog, runtime: Runtime): Bindings {
  requireSound(catalog, `tiers.${runtime.id}`)
  return tiersOn(catalog, runtime)
}

/** Without the effort where a model has none. The catalog keeps it, for when the model is changed. */
export function tiersOn({ tiers }: Catalog, runtime: Runtime): Bindings {
  const written = tiers[runtime.id] ?? {}
  return Object.fromEntries(Tier.options.map((tier) => [tier, bind(runtime, written, tier)]))
}

export function hasEffort({ efforts, effortless }: Runtime, model: string | null): boolean {
  return efforts.length > 0 && !effortless.some((prefix) => model?.startsWith(prefix))
}

/** The tier's model, or another in its place, with the tier's effort if that model has any. */
export function bind(
  runtime: Runtime,
  bindings: Bindings,
  tier: Tier | null,
  otherModel?: string | null,
): Binding {
  const bound = (tier && bindings[tier]) ?? UNBOUND
  const model = otherModel === undefined ? bound.model : otherModel
  return { model, effort: hasEffort(runtime, model) ? bound.effort : null }
}

/** Whether these settings draw on the tiers. */
export function usesTiers(
  config: Partial<Pick<PeerConfig, 'tier' | 'delegation' | 'items'>>,
): boolean {
  const tiered = config.items?.some((item) => item.kind === 'subagent' && item.tier)
  return Boolean(config.tier || config.delegation === 'tiers' || tiered)
}
