import { z } from 'zod'
import { adapterFor, adapters } from '#adapters/registry'
import { DEFAULT_CONFIG, ReviewSetup } from '#shared/peer'
import { BUILT_IN_PRESETS, type Catalog, isBuiltIn, PLAIN_PRESET, Preset } from '#shared/preset'
import { messageOf, parseOrRefuse, Refusal } from '#shared/refusal'
import { Binding, type Bindings, Tier, UNBOUND } from '#shared/tier'
import { withFullStop } from '#shared/visible-text'
import { isObject, readJsonFile } from '../files/json-file'
import { checkEffort, checkLeavesOutGlobals, checkSetup } from '../fleet/checks'

const DEFAULT_PRESET = 'balanced'

// Strict, since a misspelt key would otherwise leave a setting at its default without a word.
const WrittenPreset = Preset.omit({ name: true })
  .extend({ review: ReviewSetup.partial().strict().nullable() })
  .partial()
  .strict()
const WrittenTiers = z.partialRecord(Tier, Binding.partial().strict())

function agentRuntime(id: string): ReturnType<typeof adapterFor> {
  const adapter = adapterFor(id)
  if (adapter.runtime.kind === 'agent') return adapter
  throw new Refusal('invalid', `A ${id} peer has no model.`)
}

export function checkPreset(preset: Preset): void {
  if (isBuiltIn(preset.name))
    throw new Refusal('conflict', `${preset.name} is a built-in preset. Choose another name.`)
  checkSetup(preset)
  const runtime = preset.runtime === null ? null : agentRuntime(preset.runtime).runtime
  if (runtime && !preset.globalInstructions) checkLeavesOutGlobals(runtime)
}

export function checkBinding(runtime: string, { model, effort }: Binding): void {
  const adapter = agentRuntime(runtime)
  checkEffort(effort, adapter.runtime)
  adapter.check({ ...DEFAULT_CONFIG, name: 'tier', runtime, cwd: '/', model }, null)
}

export function checkDefault({ name, approval }: Preset): void {
  if (approval === 'yolo')
    throw new Refusal('invalid', `${name} is a yolo preset, and so cannot be the default.`)
}

function presetOf(name: string, written: unknown): Preset {
  const { review, ...fields } = parseOrRefuse(WrittenPreset, written)
  const preset = parseOrRefuse(Preset, {
    ...PLAIN_PRESET,
    name,
    ...(fields.tier === 'sweep' && { delegation: 'off' }),
    ...fields,
    review: review ? { effort: 'normal', family: 'other', ...review } : null,
  })
  checkPreset(preset)
  return preset
}

function bindingsOf(id: string, written: unknown): Bindings {
  const { tiers } = agentRuntime(id)
  const own = parseOrRefuse(WrittenTiers, written)
  const bindings: Bindings = {}
  for (const tier of Tier.options) {
    const binding = { ...UNBOUND, ...tiers?.[tier], ...own[tier] }
    checkBinding(id, binding)
    bindings[tier] = binding
  }
  return bindings
}

/** The built-in presets and tiers, with the owner's. A part that is wrong is named, and the rest loads. */
export function readCatalog(file: string): Catalog {
  const agents = adapters.filter(({ runtime }) => runtime.kind === 'agent')
  const catalog: Catalog = {
    file,
    default: DEFAULT_PRESET,
    presets: [...BUILT_IN_PRESETS],
    problems: [],
    tiers: Object.fromEntries(agents.map(({ runtime: { id } }) => [id, bindingsOf(id, {})])),
  }
  const attempt = (about: string | null, read: () => void): void => {
    try {
      read()
    } catch (error) {
      const cause = withFullStop(messageOf(error))
      const message = cause.includes(file)
        ? cause
        : `In ${file}, ${about ?? 'at the top'}: ${cause}`
      catalog.problems.push({ about, message })
    }
  }
  attempt(null, () => {
    const { presets = {}, tiers = {}, default: chosen, $schema: _, ...rest } = readJsonFile(file)
    const [stray] = Object.keys(rest)
    if (stray) throw new Error(`"${stray}" is not one of presets, tiers and default`)
    if (!isObject(presets) || !isObject(tiers)) throw new Error('presets and tiers must be objects')
    for (const [name, written] of Object.entries(presets))
      attempt(`presets.${name}`, () => catalog.presets.push(presetOf(name, written)))
    for (const [id, written] of Object.entries(tiers)) {
      attempt(`tiers.${id}`, () => {
        catalog.tiers[id] = bindingsOf(id, written)
      })
    }
    if (chosen === undefined) return
    attempt('default', () => {
      const preset = catalog.presets.find(({ name }) => name === chosen)
      if (!preset) throw new Error(`there is no usable preset ${JSON.stringify(chosen)}`)
      checkDefault(preset)
      catalog.default = preset.name
    })
  })
  return catalog
}
