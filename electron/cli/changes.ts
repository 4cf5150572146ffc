import type { Command } from 'commander'
import { Refusal } from '#shared/refusal'
import { listOf } from '#shared/wording'
import { absolute } from './arguments'
import { fetchPeer, withEngine, withPeer } from './connection'
import {
  dataCommand,
  defaultCommand,
  type JsonOption,
  print,
  printExactly,
  table,
  warn,
} from './output'

interface ActOptions extends JsonOption {
  revision?: string
}

export function addChangeCommands(program: Command): void {
  dataCommand(
    program,
    'changes <name>',
    "print a peer's diff against its base, with new files",
  ).action((name: string, options: JsonOption) =>
    withPeer(name, async (engine, { id }) => {
      const changes = await engine.call('changes.get', { peer: id })
      const { overlaps } = await fetchPeer(engine, name)
      warn(overlaps.map(({ peer, files }) => `${peer} has also changed ${listOf(files)}.`))
      printExactly(options, { ...changes, overlaps }, changes.diff)
    }),
  )

  const acting = (verb: string, description: string): Command =>
    dataCommand(program, `${verb} <name>`, description).option(
      '--revision <revision>',
      'only if the changes are still those that `changes --json` gave',
    )

  acting('commit', "commit all of a peer's changes")
    .requiredOption('-m, --message <text>', 'the commit message')
    .action((name: string, { json, ...params }: ActOptions & { message: string }) =>
      withPeer(name, async (engine, { id }) => {
        const done = await engine.call('changes.commit', { peer: id, ...params })
        print({ json }, done, `Committed as ${done.commit.slice(0, 7)}.`)
      }),
    )
  acting('merge', "merge a peer's branch into its base; a conflict changes nothing")
    .option('--into <branch>', 'another branch than its base')
    .action((name: string, { json, ...params }: ActOptions) =>
      withPeer(name, async (engine, { id }) => {
        const done = await engine.call('changes.merge', { peer: id, ...params })
        print({ json }, done, `Merged. ${done.into} is at ${done.commit.slice(0, 7)}.`)
      }),
    )
  acting('push', "push a peer's branch").action((name: string, { json, ...params }: ActOptions) =>
    withPeer(name, async (engine, { id }) => {
      const done = await engine.call('changes.push', { peer: id, ...params })
      print({ json }, done, `Pushed ${done.branch} to ${done.remote}.`)
    }),
  )
  acting('pr', "push a peer's branch, and open a pull request with gh")
    .option('--title <text>', 'by default, gh takes title and body from the commits')
    .option('--body <text>', 'with --title, what it says')
    .action(
      (
        name: string,
        { json, ...params }: ActOptions & { title?: string; body?: string },
        command: Command,
      ) => {
        if (params.body !== undefined && !params.title)
          command.error('error: --body goes with --title')
        return withPeer(name, async (engine, { id }) => {
          const done = await engine.call('changes.pullRequest', { peer: id, ...params })
          print({ json }, done, done.url)
        })
      },
    )

  const worktrees = program
    .command('worktrees')
    .description('list or remove those that Muster made')
  defaultCommand(worktrees, 'ls', 'list them').action(async (options: JsonOption) => {
    const all = await withEngine((engine) => engine.call('worktree.list', {}))
    const rows = all.map(({ branch, base, peers, path }) => [
      branch,
      base,
      peers.join(', ') || '-',
      path,
    ])
    const none = 'There are none. Make one with: muster add --worktree BRANCH'
    print(options, all, table(['BRANCH', 'BASE', 'PEERS', 'PATH'], rows, none))
  })
  dataCommand(
    worktrees,
    'rm <branch-or-path>',
    'remove one that is unused, clean and merged',
  ).action((given: string, options: JsonOption) =>
    withEngine(async (engine) => {
      const named = (await engine.call('worktree.list', {})).filter(
        ({ branch }) => branch === given,
      )
      if (named.length > 1)
        throw new Refusal(
          'conflict',
          `Several repositories have ${given}. Give the worktree's path.`,
        )
      const path = named[0]?.path ?? absolute(given)
      await engine.call('worktree.remove', { path })
      print(options, { path }, `${path} is removed. Its branch stays.`)
    }),
  )
}
