import { type Command, Option } from 'commander'
import { describeItem, LibraryItem } from '#shared/library-item'
import { parseOrRefuse } from '#shared/refusal'
import { Tier } from '#shared/tier'
import { excerpt } from '#shared/visible-text'
import { withEngine } from './connection'
import { readInput } from './input'
import { dataCommand, type JsonOption, print, table, warn } from './output'

interface SaveOptions extends JsonOption {
  replace?: boolean
  promptFile?: string
}

async function save(fields: object, options: SaveOptions): Promise<void> {
  const item = parseOrRefuse(LibraryItem, fields)
  await withEngine((engine) => engine.call('item.save', { item, replace: options.replace }))
  print(
    options,
    item,
    `Saved. A peer opts in with --item ${item.name}, beside the items that it is to keep.`,
  )
}

export function addItemCommands(library: Command): void {
  dataCommand(library, 'items', 'list the hooks and subagents').action(
    async (options: JsonOption) => {
      const { items, broken } = await withEngine((engine) => engine.call('item.list', {}))
      const rows = items.map((item) => [item.name, item.kind, excerpt(describeItem(item), 90)])
      const none = 'There are none. Add one with: muster library hook, or muster library subagent'
      warn(broken.map(({ problem }) => problem))
      print(options, items, table(['NAME', 'KIND', ''], rows, none))
    },
  )

  dataCommand(library, 'hook <name>', 'save a hook that peers can opt into')
    .requiredOption('--event <event>', 'such as PreToolUse or Stop')
    .option('--matcher <pattern>', 'only for these tools, such as Edit|Write')
    .requiredOption('--command <line>', 'run by sh, with the event as JSON on standard input')
    .option('--replace', 'replace the item of that name')
    .action((name: string, { json, replace, ...fields }: SaveOptions) =>
      save({ kind: 'hook', name, ...fields }, { json, replace }),
    )

  dataCommand(library, 'subagent <name>', 'save a subagent, with its prompt from standard input')
    .requiredOption('--description <text>', 'when an agent should use it')
    .addOption(
      new Option('--tier <tier>', "by default, the peer's own model").choices(Tier.options),
    )
    .option('--prompt-file <file>', 'take the prompt from this file')
    .option('--replace', 'replace the item of that name')
    .action(async (name: string, { json, replace, promptFile, ...fields }: SaveOptions) => {
      const prompt = await readInput(promptFile, 'prompt')
      await save({ kind: 'subagent', name, ...fields, prompt }, { json, replace })
    })

  dataCommand(
    library,
    'rm-item <name>',
    'remove a hook or subagent; peers keep their copies',
  ).action(async (name: string, options: JsonOption) => {
    await withEngine((engine) => engine.call('item.remove', { name }))
    print(options, { name }, `${name} is removed from the library.`)
  })
}
