import { Option } from 'commander'
import type { LibraryItem } from '#shared/library-item'
import { PeerConfig, ReviewSetup } from '#shared/peer'
import { bind, bindingsFor, presetNamed, Setup, usesTiers } from '#shared/preset'
import type { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import type { Runtime } from '#shared/runtime'
import { Tier } from '#shared/tier'

export interface SetupOptions
  extends Partial<Pick<Setup, 'approval' | 'delegation' | 'promptMode'>> {
  preset?: string
  tier?: Tier | 'none'
  review?: ReviewSetup['effort'] | 'off'
  reviewFamily?: ReviewSetup['family']
  globalInstructions?: 'keep' | 'omit'
}

/** The flags for what a preset holds. Each one outranks the preset. */
export function setupOptions(): Option[] {
  const { approval, delegation, promptMode } = PeerConfig.shape
  const { effort, family } = ReviewSetup.shape
  const choice = (flags: string, description: string, choices: readonly string[]): Option =>
    new Option(flags, description).choices(choices)
  return [
    new Option('--preset <name>', 'take the next seven settings from this preset'),
    choice('--tier <tier>', 'its model and effort; a sweep is read-only', [
      ...Tier.options,
      'none',
    ]),
    choice('--approval <mode>', 'gated (the default) asks before it acts', approval.options),
    choice(
      '--delegation <subagents>',
      "the runtime's own subagents, those and one for each tier, or none",
      delegation.options,
    ),
    choice('--review <effort>', 'let it ask for reviews of its work', [...effort.options, 'off']),
    choice('--review-family <family>', 'the model family that reviews it', family.options),
    choice(
      '--prompt-mode <mode>',
      "append (the default) adds its prompt to the runtime's own; replace drops that; none gives it no composed prompt",
      promptMode.options,
    ),
    choice('--global-instructions <choice>', 'your own CLAUDE.md and rules', ['keep', 'omit']),
  ]
}

export function definedIn<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<T>
}

/** The preset with the flags over it. A setting that neither gives is absent. */
export async function setupFrom(
  engine: Client,
  options: SetupOptions,
  before: Pick<Setup, 'review'>,
): Promise<Partial<Setup>> {
  const { approval, delegation, promptMode, tier, review, reviewFamily } = options
  const global = options.globalInstructions
  const plain = definedIn({ approval, promptMode })
  const later = [options.preset, tier, delegation, review, reviewFamily, global]
  if (later.every((option) => option === undefined)) return plain
  // An engine that is too old for these settings would drop them. It refuses this call instead.
  const catalog = await engine.call('preset.list', {})
  const setup: Partial<Setup> = {
    ...(options.preset !== undefined && Setup.parse(presetNamed(catalog, options.preset))),
    ...(tier === 'sweep' && { delegation: 'off' }),
    ...plain,
    ...definedIn({ delegation, tier: tier === 'none' ? null : tier }),
    ...(global && { globalInstructions: global === 'keep' }),
  }
  if (review === 'off') return { ...setup, review: null }
  if (!review && !reviewFamily) return setup
  const earlier = setup.review === undefined ? before.review : setup.review
  const effort = review ?? earlier?.effort ?? 'normal'
  return { ...setup, review: { effort, family: reviewFamily ?? earlier?.family ?? 'other' } }
}

/** Gives changes that name a tier its model and effort, unless they have their own. */
export async function withBindings<T extends Partial<PeerConfig>>(
  engine: Client,
  changes: T,
  runtime: Runtime,
): Promise<T> {
  const { tier, model, effort } = changes
  if (runtime.kind !== 'agent' || (tier === undefined && !usesTiers(changes))) return changes
  const bindings = usesTiers(changes)
    ? bindingsFor(await engine.call('preset.list', {}), runtime)
    : undefined
  const bound = tier === undefined ? {} : bind(runtime, bindings ?? {}, tier, model)
  return { ...changes, ...bound, ...definedIn({ bindings, effort }) }
}

export async function itemsNamed(engine: Client, names: string[]): Promise<LibraryItem[]> {
  const { items, broken } = await engine.call('item.list', {})
  return [...new Set(names)].map((name) => {
    const item = items.find((candidate) => candidate.name === name)
    if (item) return item
    const problem = broken.find((candidate) => candidate.name === name)?.problem
    if (problem) throw new Refusal('invalid', problem)
    throw new Refusal(
      'not-found',
      `The library has no hook or subagent ${name}. List them with: muster library items`,
    )
  })
}
