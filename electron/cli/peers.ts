import type { Command } from 'commander'
import { launchEnvNotice } from '#shared/iapeer'
import type { MailControl } from '#shared/message'
import { activityOf, detailOf, isRunning, type Peer } from '#shared/peer'
import type { Control } from '#shared/runtime'
import { TOKEN_VARIABLE } from '../engine/server/wire'
import { withEngine, withPeer } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'

const CONTROLS: Record<Control, string> = {
  interrupt: 'stop what a peer is doing',
  compact: "summarise a peer's conversation to free its context",
  clear: 'give a running peer a new conversation',
}

/** A peer as scripts see it. Fields may be added, but never removed or changed. */
export function peerRow(peer: Peer): object {
  const { name, runtime, cwd, status, sessionId, id, leniency, lastExit, launchEnv } = peer
  const prompt = { ...peer.prompt, reloadWaitsFor: peer.reloadWaitsFor }
  const pid = isRunning(status) ? status.pid : null
  const facts = { state: status.state, activity: activityOf(status), sessionId, pid }
  const more = { id, detail: detailOf(status), leniency, lastExit, prompt, launchEnv }
  const { roles, presence, limit, usage, mailNotice, failover, failedOverFrom, mayControl } = peer
  const { model, effort, tier, delegation, review, globalInstructions } = peer
  const setup = { model, effort, tier, delegation, review, globalInstructions }
  // An older engine gives none.
  const items = peer.items?.map((item) => item.name)
  const settings = { roles, presence, mayControl, mailNotice, failover, ...setup, items }
  return {
    name,
    runtime,
    cwd,
    ...facts,
    ...more,
    ...settings,
    failedOverFrom,
    limit,
    usage,
    overlaps: peer.overlaps,
    seat: peer.seat,
    host: peer.host,
    stale: peer.stale,
    nature: peer.nature,
    powers: peer.powers,
    binary: peer.binary,
    options: peer.options,
  }
}

function printState(options: JsonOption, peer: Peer): void {
  print(options, peerRow(peer), `${peer.name} is ${peer.status.state}.`)
}

export function addPeerCommands(program: Command): void {
  dataCommand(program, 'ls', 'list the peers').action(async (options: JsonOption) => {
    const peers = await withEngine((engine) => engine.call('peer.list', {}))
    const rows = peers.map(({ name, runtime, status, cwd, prompt, launchEnv, stale, report }) => [
      name,
      runtime,
      status.state,
      (!report && activityOf(status)) || '-',
      cwd,
      [
        stale && 'as last seen: its host is offline',
        detailOf(status) ?? prompt.problem ?? (prompt.drifted && 'on an older prompt'),
        launchEnvNotice({ launchEnv }),
      ]
        .filter(Boolean)
        .join('; '),
    ])
    const text = table(
      ['NAME', 'RUNTIME', 'STATE', 'ACTIVITY', 'FOLDER', ''],
      rows,
      'No peers yet. Make one with: muster add',
    )
    print(options, peers.map(peerRow), text)
  })

  for (const [verb, description] of [
    ['start', 'start a peer, resuming its conversation, and wait until it is ready'],
    ['restart', 'end a peer and start it again'],
  ] as const) {
    dataCommand(program, `${verb} <name>`, description)
      .option('--fresh', 'begin a new conversation')
      .action(async (name: string, { fresh, ...options }: JsonOption & { fresh?: boolean }) => {
        printState(
          options,
          await withPeer(name, (engine, { id }) =>
            engine.call(`peer.${verb}`, { peer: id, fresh }),
          ),
        )
      })
  }

  for (const [verb, description] of [
    ['stop', "end all of a peer's processes; mail does not wake it"],
    ['sleep', "end all of a peer's processes; mail wakes it"],
  ] as const) {
    dataCommand(program, `${verb} <name>`, description).action(
      async (name: string, options: JsonOption) => {
        printState(
          options,
          await withPeer(name, (engine, { id }) => engine.call(`peer.${verb}`, { peer: id })),
        )
      },
    )
  }

  dataCommand(program, 'rm <name>', 'stop and forget a peer; its folder stays').action(
    async (name: string, options: JsonOption) => {
      await withPeer(name, (engine, { id }) => engine.call('peer.remove', { peer: id }))
      print(options, { name }, `${name} is removed.`)
    },
  )

  for (const control of Object.keys(CONTROLS) as Control[]) {
    dataCommand(program, `${control} <name>`, CONTROLS[control]).action(
      async (name: string, options: JsonOption) => {
        if (control !== 'interrupt' && process.env[TOKEN_VARIABLE])
          return queueControl(name, control, options)
        await withPeer(name, (engine, { id }) => engine.call('peer.control', { peer: id, control }))
        print(options, { name }, 'Done.')
      },
    )
  }
}

/** A peer's control of another goes through the mail, which checks its grant. */
async function queueControl(
  name: string,
  control: MailControl,
  options: JsonOption,
): Promise<void> {
  const [message] = await withEngine((engine) =>
    engine.call('mail.control', { to: [name], control }),
  )
  print(
    options,
    { name, id: message?.id },
    `Queued as ${message?.id}. It runs once the turn of ${name} has ended.`,
  )
}
