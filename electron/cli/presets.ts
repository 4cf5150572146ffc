import { Argument, type Command } from 'commander'
import { adapterFor } from '#adapters/registry'
import { type Catalog, isBuiltIn, isTaken, PLAIN_PRESET, tiersOn } from '#shared/preset'
import { Refusal } from '#shared/refusal'
import { type Binding, Tier, UNBOUND } from '#shared/tier'
import { nullIfRemoved } from './arguments'
import { withEngine } from './connection'
import { dataCommand, defaultCommand, type JsonOption, print, table, warn } from './output'
import { definedIn, type SetupOptions, setupFrom, setupOptions } from './setup-options'

interface SaveOptions extends SetupOptions, JsonOption {
  runtime?: string
  description?: string
  replace?: boolean
}

interface BindOptions extends JsonOption {
  model?: string | false
  effort?: string | false
}

function printPresets(options: JsonOption, catalog: Catalog): void {
  const rows = catalog.presets.map((preset) => ({
    ...preset,
    builtIn: isBuiltIn(preset.name),
    default: preset.name === catalog.default,
  }))
  const lines = rows.map((row) => [
    row.default ? `${row.name} (default)` : row.name,
    row.runtime ?? 'any',
    row.tier ?? '-',
    row.approval,
    row.delegation,
    row.review?.effort ?? 'off',
    row.description,
  ])
  warn(catalog.problems.map(({ message }) => message))
  const header = ['NAME', 'RUNTIME', 'TIER', 'APPROVAL', 'DELEGATION', 'REVIEW', '']
  print(options, rows, table(header, lines))
}

function printTiers(options: JsonOption, catalog: Catalog): void {
  const { tiers, problems } = catalog
  const rows = Object.keys(tiers).flatMap((runtime) =>
    Object.entries(tiersOn(catalog, adapterFor(runtime).runtime)).map(([tier, binding]) => ({
      runtime,
      tier,
      ...binding,
    })),
  )
  const lines = rows.map((row) => [
    row.runtime,
    row.tier,
    row.model ?? 'default',
    row.effort ?? '-',
  ])
  warn(problems.map(({ message }) => message))
  print(options, rows, table(['RUNTIME', 'TIER', 'MODEL', 'EFFORT'], lines))
}

export function addPresetCommands(program: Command): void {
  const presets = program.command('presets').description('list, save or remove launch presets')
  defaultCommand(presets, 'ls', 'list them').action((options: JsonOption) =>
    withEngine(async (engine) => printPresets(options, await engine.call('preset.list', {}))),
  )

  const save = dataCommand(presets, 'save <name>', 'save these settings as a preset')
    .option('--runtime <runtime>', 'the runtime that it launches, unless another is given')
    .option('--description <text>', 'what it is for')
    .option('--replace', 'replace your preset of that name')
  for (const option of setupOptions()) save.addOption(option)
  save.action((name: string, options: SaveOptions) =>
    withEngine(async (engine) => {
      const { runtime, description, replace } = options
      if (!replace && isTaken(await engine.call('preset.list', {}), name))
        throw new Refusal('conflict', `There is a preset ${name}. Give --replace, or another name.`)
      const setup = await setupFrom(engine, options, PLAIN_PRESET)
      const preset = { ...PLAIN_PRESET, ...setup, ...definedIn({ runtime, description }), name }
      printPresets(options, await engine.call('preset.save', { preset }))
    }),
  )

  for (const [verb, command, description] of [
    ['rm', 'preset.remove', 'remove one of your own'],
    ['default', 'preset.makeDefault', 'choose the one that a launch takes unless told otherwise'],
  ] as const) {
    dataCommand(presets, `${verb} <name>`, description).action(
      (name: string, options: JsonOption) =>
        withEngine(async (engine) => printPresets(options, await engine.call(command, { name }))),
    )
  }

  const tiers = program.command('tiers').description("list or change each tier's model and effort")
  defaultCommand(tiers, 'ls', 'list them').action((options: JsonOption) =>
    withEngine(async (engine) => printTiers(options, await engine.call('preset.list', {}))),
  )
  const onTier = (verb: string, description: string): Command =>
    dataCommand(tiers, `${verb} <runtime>`, description).addArgument(
      new Argument('<tier>').choices(Tier.options),
    )
  onTier('set', 'bind a tier for peers that are set up from now on; what is not given stays')
    .option('--model <model>', 'any model name')
    .option('--no-model', 'leave the model to the runtime')
    .option('--effort <effort>', 'how hard the model thinks')
    .option('--no-effort', 'send no effort')
    .action((runtime: string, tier: Tier, options: BindOptions, command: Command) => {
      const given = definedIn({
        model: nullIfRemoved(options.model),
        effort: nullIfRemoved(options.effort),
      })
      if (Object.keys(given).length === 0) command.error('error: give --model or --effort')
      return withEngine(async (engine) => {
        const before = (await engine.call('preset.list', {})).tiers[runtime]?.[tier]
        const binding: Binding = { ...UNBOUND, ...before, ...given }
        printTiers(options, await engine.call('tier.bind', { runtime, tier, binding }))
      })
    })
  onTier('reset', 'go back to the built-in binding').action(
    (runtime: string, tier: Tier, options: JsonOption) =>
      withEngine(async (engine) =>
        printTiers(options, await engine.call('tier.bind', { runtime, tier, binding: null })),
      ),
  )
}
