import { type Command, Option } from 'commander'
import { adapterFor } from '#adapters/registry'
import { PeerConfig } from '#shared/peer'
import { hasEffort } from '#shared/preset'
import type { Client } from '#shared/protocol/client'
import { absolute, nullIfRemoved, repeated, wordsAfterDashes } from './arguments'
import { peerNamed } from './connection'
import { type RouterFlags, routerOptions, routerSettingsFrom } from './router-options'
import {
  itemsNamed,
  type SetupOptions,
  setupFrom,
  setupOptions,
  withBindings,
} from './setup-options'

/** `--no-FLAG` gives false. */
type Removable<T> = T | false

type AsTheyAre = 'description' | 'breakers' | 'display' | 'presence' | 'mailNotice'

export interface SettingOptions
  extends SetupOptions,
    RouterFlags,
    Partial<Pick<PeerConfig, AsTheyAre>> {
  cwd?: string
  trust?: boolean
  trustMcp?: boolean
  trustImports?: boolean
  model?: Removable<string>
  effort?: Removable<string>
  disallowedTools?: Removable<string>
  writableRoot?: Removable<string[]>
  item?: Removable<string[]>
  role?: Removable<string[]>
  mayControl?: Removable<string[]>
  failover?: Removable<string>
  envFile?: Removable<string>
}

function settingOptions(): Option[] {
  const { breakers, display, presence } = PeerConfig.shape
  const list = (flags: string, description: string): Option =>
    new Option(flags, `${description}; may be repeated`).argParser(repeated)
  return [
    new Option('--description <text>', 'what it is for'),
    ...setupOptions(),
    list('--item <name>', 'a hook or subagent of the library, copied now'),
    new Option(
      '--breakers <answer>',
      "at a yolo peer's dangerous delete: ask you (the default), or allow and log it",
    ).choices(breakers.options),
    new Option('--trust', "accept the runtime's folder-trust dialog"),
    new Option('--trust-mcp', "accept the MCP servers that the folder's files name"),
    new Option('--trust-imports', 'accept instruction files imported from outside the folder'),
    new Option('--model <model>', "a model name or the runtime's alias for one"),
    new Option('--effort <effort>', 'how hard the model thinks'),
    new Option('--disallowed-tools <tools>', 'tools that it may not use, separated by commas'),
    list('--writable-root <dir>', 'another folder that its sandbox lets it write to'),
    new Option('--display <display>', 'inline (the default) keeps scrollback').choices(
      display.options,
    ),
    new Option('--env-file <file>', 'KEY=VALUE lines, read now and kept'),
    new Option(
      '--presence <presence>',
      'on-demand (the default) sleeps when idle; ephemeral takes each message in a fresh session; always-on starts with the engine',
    ).choices(presence.options),
    list('--role <role>', 'a tag, by which mail to @ROLE reaches it'),
    list('--may-control <name>', 'a peer that it may clear or compact'),
    new Option('--mail-notice', 'paste a line into a program when mail comes for it'),
    new Option(
      '--failover <runtime>',
      'a second runtime, for a message that a limit keeps the first from beginning',
    ),
    ...routerOptions(),
  ]
}

/** With `removable`, each setting that can be off or empty also gets a `--no-` flag. */
export function withSettingOptions(command: Command, { removable = false } = {}): Command {
  for (const option of settingOptions()) {
    command.addOption(option)
    if (removable && !option.argChoices && !['description', 'preset'].includes(option.name()))
      command.addOption(new Option(`--no-${option.name()}`).hideHelp())
  }
  const help =
    '\nA list replaces the one before. --no-model, --no-role and so on take a setting away.'
  return removable ? command.addHelpText('after', help) : command
}

/** An unset shell variable must not come to mean "here", nor a stray word become an agent's prompt. */
export function checkUsage(args: string[], options: SettingOptions, command: Command): void {
  if (options.cwd === '') command.error('error: --cwd is empty')
  if ((options.writableRoot || []).includes('')) command.error('error: --writable-root is empty')
  if (args.length > wordsAfterDashes().length) {
    command.error(`error: unexpected '${args[0]}'; a program or extra arguments go after --`)
  }
}

/** A setting whose flag is not given is undefined. */
export async function settingsFrom(
  engine: Client,
  options: SettingOptions,
  before: Pick<PeerConfig, 'trust' | 'review' | 'runtime' | 'tier'> &
    Partial<Pick<PeerConfig, 'options'>>,
): Promise<Partial<PeerConfig> & { envFile?: string | null; secret?: string }> {
  const { trust } = before
  const peers = options.mayControl ? await engine.call('peer.list', {}) : []
  const many = (values: Removable<string[]> | undefined): string[] | undefined =>
    values === false ? [] : values
  const { description, breakers, display, presence, mailNotice } = options
  const tools = nullIfRemoved(options.disallowedTools)
  const items = many(options.item)
  const settings = {
    description,
    breakers,
    display,
    presence,
    mailNotice,
    ...(await setupFrom(engine, options, before)),
    ...(await routerSettingsFrom(options, before)),
    items: items && (await itemsNamed(engine, items)),
    cwd: options.cwd && absolute(options.cwd),
    trust: {
      folder: options.trust ?? trust.folder,
      mcp: options.trustMcp ?? trust.mcp,
      imports: options.trustImports ?? trust.imports,
    },
    model: nullIfRemoved(options.model),
    effort: nullIfRemoved(options.effort),
    failover: nullIfRemoved(options.failover),
    envFile: nullIfRemoved(options.envFile && absolute(options.envFile)),
    disallowedTools: tools === null ? [] : tools?.split(',').flatMap((tool) => tool.trim() || []),
    writableRoots: many(options.writableRoot)?.map(absolute),
    roles: many(options.role),
    mayControl: many(options.mayControl)?.map((name) => peerNamed(name, peers).id),
  }
  const { runtime } = adapterFor(before.runtime)
  // The effort came with the tier, and goes if the new model has none.
  if (before.tier && settings.model && !hasEffort(runtime, settings.model)) settings.effort ??= null
  return withBindings(engine, settings, runtime)
}
