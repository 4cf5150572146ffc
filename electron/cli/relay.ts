import type { Command } from 'commander'
import { LOCAL_HOST } from '#shared/peer'
import { parseOrRefuse } from '#shared/refusal'
import { describeCutOff, RelaySetup } from '#shared/relay'
import { isLoopback } from '#shared/router'
import { absolute } from './arguments'
import { withEngine } from './connection'
import { dataCommand, defaultCommand, type JsonOption, print, warn } from './output'
import { runBundle } from './runtimes'

type InitOptions = JsonOption & Partial<RelaySetup> & { host?: string }

async function init({ host: keeper = LOCAL_HOST, json, ...given }: InitOptions): Promise<void> {
  for (const file of ['cert', 'key', 'ca'] as const)
    if (keeper === LOCAL_HOST && given[file]) given[file] = absolute(given[file])
  const setup = parseOrRefuse(RelaySetup, given)
  const { server, tls, file } = await withEngine((engine) =>
    engine.call('relay.set', { keeper, setup }),
  )
  if (isLoopback(server.replace(/:\d+$/, '')))
    warn([
      `Other machines reach ${server} only through a tunnel of yours. For them, give --listen and --url an address that they reach.`,
    ])
  const where = keeper === LOCAL_HOST ? 'here' : `on ${keeper}`
  const text = `Wrote ${file} ${where}. Mail between machines now waits for the relay at ${server}.
Start it ${where} with \`muster relay run\`, or for good with \`muster service install --relay\`.`
  print({ json }, { server, tls, keeper, file }, text)
}

export function addRelayCommands(program: Command): void {
  const group = program
    .command('relay')
    .description('carry mail and jobs between hosts with no console, over NATS')

  defaultCommand(group, 'status', 'say whether this machine reaches the relay').action(
    async (options: JsonOption) => {
      const status = await withEngine((engine) => engine.call('relay.status', {}))
      const state = status?.connected
        ? 'is connected.'
        : `is out of reach. ${status?.problem ?? ''}`
      const lines = [
        status
          ? `The relay at ${status.server} ${state}`.trim()
          : 'This machine is on no relay. On the console, see: muster relay init, or muster relay admit',
        ...(status?.cutOff ?? []).map(describeCutOff),
      ]
      print(options, status, lines.join('\n'))
    },
  )

  dataCommand(group, 'init', 'write its configuration, and give every host a credential')
    .option('--host <name>', 'the host that will run it; this machine unless given')
    .option('--listen <address>', 'HOST:PORT; 127.0.0.1:4222 unless given')
    .option('--url <address>', 'the HOST:PORT that machines connect to, if that is another')
    .option('--cert <file>', 'its TLS certificate, on its machine')
    .option('--key <file>', 'the key of that')
    .option('--ca <file>', 'what signed the certificate, unless every machine trusts it')
    .option('--insecure', 'waive TLS beyond loopback')
    .action(init)

  group
    .command('run')
    .description('run nats-server in the foreground; it needs no engine')
    .action(() => runBundle('relay.js', 'run'))

  for (const [verb, description] of [
    ['revoke', "void a host's credential; the console still forwards its mail"],
    ['admit', 'give a revoked host a new credential'],
  ] as const) {
    dataCommand(group, `${verb} <host>`, description).action(
      async (name: string, options: JsonOption) => {
        const host = await withEngine((engine) =>
          engine.call('relay.revoke', { name, revoked: verb === 'revoke' }),
        )
        print(options, host, `${name} is ${host.relay ?? 'admitted once it is online'}.`)
      },
    )
  }

  dataCommand(group, 'off', 'go back to forwarding by the console').action(
    async (options: JsonOption) => {
      await withEngine((engine) => engine.call('relay.unset', {}))
      print(options, {}, 'The console forwards the mail again. You can end the relay.')
    },
  )
}
