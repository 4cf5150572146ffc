import { type Command, Option } from 'commander'
import type { PromptChange } from '#shared/prompt/change'
import { estimateTokens, inOrder } from '#shared/prompt/compose'
import type { PromptFile, Scope } from '#shared/prompt/files'
import type { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import { promptDiff } from '#shared/unified-diff'
import { excerpt } from '#shared/visible-text'
import { peerNamed, withEngine } from './connection'
import { addItemCommands } from './library-items'
import { dataCommand, type JsonOption, print, printExactly, table } from './output'

interface ApplyOptions extends JsonOption {
  peer?: string
  global?: boolean
  folder?: boolean
  as?: string
  replace?: boolean
  dryRun?: boolean
}

const withExtension = (name: string): string => (/\.md$/i.test(name) ? name : `${name}.md`)

async function entryNamed(engine: Client, name: string): Promise<PromptFile> {
  const { files } = await engine.call('library.list', {})
  const entry = files.find((file) => file.name === withExtension(name))
  if (entry?.problem) throw new Refusal('invalid', entry.problem.message)
  if (entry) return entry
  throw new Refusal('not-found', `The library has no ${name}. List it with: muster library ls`)
}

async function apply(engine: Client, name: string, options: ApplyOptions): Promise<void> {
  const { text, ...entry } = await entryNamed(engine, name)
  const fleet = await engine.call('peer.list', {})
  const subject = options.peer === undefined ? null : peerNamed(options.peer, fleet)
  const peer = subject?.id ?? null
  const { roots, files } = (await engine.call('prompt.open', { peer })).sources
  const scope: Scope = peer === null ? 'global' : options.folder ? 'folder' : 'peer'
  const root = roots.find((candidate) => candidate.scope === scope)
  if (!root) throw new Refusal('invalid', "That folder's scope is the global one. Use --global.")

  const path = `${root.dir}/${withExtension(options.as ?? entry.name)}`
  const existing = files.find((file) => file.path === path)
  if (existing && existing.text !== text && !options.replace && !options.dryRun)
    throw new Refusal('conflict', `${path} holds another text. Give --replace, or --as NAME.`)
  const change: PromptChange = { type: 'write', path, text, base: existing?.revision ?? null }
  const report = await engine.call(
    options.dryRun ? 'prompt.preview' : 'prompt.apply',
    { change },
    subject?.host,
  )
  if (report.conflict) throw new Refusal('conflict', `${path} has just changed. Try again.`)

  const peers = fleet.filter(({ id }) => report.peers.includes(id)).map((changed) => changed.name)
  const diff = promptDiff(path, existing?.text ?? '', text)
  const whose = peers.length > 0 ? `the prompt of ${peers.join(', ')}` : "nobody's prompt"
  const summary = options.dryRun
    ? `${diff}\n\nThis would change ${whose}.`
    : `Wrote ${path}, which changes ${whose}.`
  print(options, { path, peers, diff, applied: !options.dryRun }, summary)
}

export function addLibraryCommands(program: Command): void {
  const library = program
    .command('library')
    .description('reusable prompt texts, hooks and subagents')

  dataCommand(library, 'ls', 'list the texts').action(async (options: JsonOption) => {
    const { dir, files } = await withEngine((engine) => engine.call('library.list', {}))
    const rows = inOrder(files).map(({ name, path, text, problem }) => ({
      name,
      path,
      title: excerpt(/[^#\s].*/.exec(text)?.[0] ?? '', 60),
      tokens: estimateTokens(text),
      problem: problem?.message ?? null,
    }))
    const lines = rows.map((row) => [row.name, `${row.tokens}`, row.problem ?? row.title])
    const empty = `The library is empty. Put .md files in ${dir}`
    print(options, rows, table(['NAME', 'TOKENS', ''], lines, empty))
  })

  dataCommand(library, 'show <name>', 'print a text').action(
    async (name: string, options: JsonOption) => {
      const entry = await withEngine((engine) => entryNamed(engine, name))
      printExactly(options, { name: entry.name, path: entry.path, text: entry.text }, entry.text)
    },
  )

  const command = dataCommand(library, 'apply <name>', 'copy a text into a prompt')
  command
    .option('--peer <name>', "into this peer's own scope")
    .option('--folder', "with --peer, into its folder's scope")
    .addOption(new Option('--global', 'into the global scope').conflicts(['peer', 'folder']))
    .option('--as <file>', 'under this name, such as IAPEER.md or fragments/notes.md')
    .option('--replace', 'replace a file of that name; its text is kept as a version')
    .option('--dry-run', 'show the diff and the peers that it changes, and write nothing')
    .action((name: string, options: ApplyOptions) => {
      if (options.peer === undefined && !options.global)
        command.error('error: give --peer NAME or --global')
      return withEngine((engine) => apply(engine, name, options))
    })

  addItemCommands(library)
}
