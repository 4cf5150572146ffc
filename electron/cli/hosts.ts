import type { Command } from 'commander'
import { describeHostState, type Host } from '#shared/host'
import type { Client } from '#shared/protocol/client'
import { isRefusal, messageOf, Refusal } from '#shared/refusal'
import { runInForeground } from './child'
import { withEngine } from './connection'
import { describeChecks } from './doctor'
import { dataCommand, defaultCommand, type JsonOption, print, table, warn } from './output'

/** Lets ssh ask on this terminal, if that is what the first try lacked. */
async function withLogin<T>(engine: Client, target: string, attempt: () => Promise<T>): Promise<T> {
  try {
    return await attempt()
  } catch (error) {
    if (!isRefusal(error, 'needs-you')) throw error
    if (!process.stdin.isTTY)
      throw new Refusal(
        'needs-you',
        `${messageOf(error)} ssh has something to ask, so run this in a terminal.`,
      )
  }
  const { argv } = await engine.call('host.terminal', { target })
  await runInForeground(argv, process.env)
  if (process.exitCode) throw new Refusal('failed', 'ssh did not log in. Its reason is above.')
  return attempt()
}

function line({ name, target, relay, reason, ...host }: Host): string[] {
  return [name, target, describeHostState(host), relay ?? '-', reason ?? '']
}

export function addHostCommands(program: Command): void {
  const group = program.command('host').description('run peers on other machines, over ssh')

  defaultCommand(group, 'ls', 'list the hosts').action(async (options: JsonOption) => {
    const hosts = await withEngine((engine) => engine.call('host.list', {}))
    const none = 'No hosts. Add one with: muster host add NAME SSH_TARGET'
    print(options, hosts, table(['NAME', 'TARGET', 'STATE', 'RELAY', ''], hosts.map(line), none))
  })

  dataCommand(
    group,
    'add <name> <ssh-target>',
    'check a machine, copy the engine there and start it',
  )
    .option('--node <path>', 'its Node, if that is not on its PATH')
    .action(async (name: string, target: string, options: JsonOption & { node?: string }) => {
      const host = { name, target, node: options.node ?? null }
      const checks = await withEngine((engine) =>
        withLogin(engine, target, () => engine.call('host.add', host)),
      )
      const next = `${name} is added. Declare a folder there with: muster workspace add NAME DIR --host ${name}`
      print(options, { name, checks }, `${describeChecks(checks)}\n\n${next}`)
    })

  dataCommand(group, 'check <name>', 'check its engine, its runtimes and their logins').action(
    async (name: string, options: JsonOption) => {
      const checks = await withEngine((engine) => engine.call('host.check', { name }))
      print(options, checks, describeChecks(checks))
    },
  )

  dataCommand(group, 'login <name>', 'connect now, and let ssh ask what it has to').action(
    async (name: string, options: JsonOption) => {
      const host = await withEngine(async (engine) => {
        const target =
          (await engine.call('host.list', {})).find((one) => one.name === name)?.target ?? ''
        return withLogin(engine, target, () => engine.call('host.connect', { name }))
      })
      print(options, host, `${name} is ${describeHostState(host)}.`)
    },
  )

  dataCommand(group, 'rm <name>', 'forget a host; its peers go on running there').action(
    async (name: string, options: JsonOption) => {
      const warnings = await withEngine((engine) => engine.call('host.remove', { name }))
      warn(warnings)
      print(
        options,
        { name, warnings },
        `${name} is removed. Its peers and its engine go on running there.`,
      )
    },
  )

  dataCommand(group, 'leave', 'on a host: part from a console that is gone').action(
    async (options: JsonOption) => {
      await withEngine((engine) => engine.call('member.leave', {}))
      print(options, {}, 'This machine is on its own again.')
    },
  )
}
