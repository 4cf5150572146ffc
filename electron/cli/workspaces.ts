import type { Command } from 'commander'
import { absolute } from './arguments'
import { withEngine } from './connection'
import { dataCommand, defaultCommand, type JsonOption, print, table } from './output'

type Options = JsonOption & { host?: string; dryRun?: boolean }

export function addWorkspaceCommands(program: Command): void {
  const group = program
    .command('workspace')
    .description('declare the folders that a host offers for peers')
  const onHost = (command: Command): Command =>
    command.option('--host <name>', 'on that host, and not on this machine')

  onHost(defaultCommand(group, 'ls', 'list the workspaces')).action(async (options: Options) => {
    const all = await withEngine((engine) => engine.call('workspace.list', {}, options.host))
    const rows = all.map(({ name, path, problem }) => [name, path, problem ?? ''])
    print(
      options,
      all,
      table(
        ['NAME', 'FOLDER', ''],
        rows,
        'No workspaces. Declare one with: muster workspace add NAME DIR',
      ),
    )
  })

  onHost(dataCommand(group, 'add <name> <dir>', 'declare a folder')).action(
    async (name: string, dir: string, options: Options) => {
      const path = options.host ? dir : absolute(dir)
      const workspace = await withEngine((engine) =>
        engine.call('workspace.add', { name, path }, options.host),
      )
      print(options, workspace, `${name} is ${workspace.path}.`)
    },
  )

  onHost(dataCommand(group, 'rm <name>', 'stop offering it; the folder and its peers stay')).action(
    async (name: string, options: Options) => {
      await withEngine((engine) => engine.call('workspace.remove', { name }, options.host))
      print(options, { name }, `${name} is no longer offered.`)
    },
  )

  onHost(dataCommand(group, 'clean', 'delete the old, git-ignored files in each .agent/tmp/ now'))
    .option('--dry-run', 'only count them')
    .action(async ({ dryRun, ...options }: Options) => {
      const all = await withEngine((engine) =>
        engine.call('workspace.clean', { dryRun }, options.host),
      )
      const rows = all.map(({ name, files, bytes, problem }) => [
        name,
        String(files),
        (bytes / 2 ** 20).toFixed(1),
        problem ?? '',
      ])
      print(options, all, table(['WORKSPACE', dryRun ? 'WOULD GO' : 'DELETED', 'MB', ''], rows))
    })
}
