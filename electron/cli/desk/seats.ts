import type { Command } from 'commander'
import { withEngine } from '../connection'
import { dataCommand, type JsonOption, print, table } from '../output'
import {
  type SetupScriptOptions,
  setupScriptFrom,
  withSetupScriptOptions,
} from '../worktree-options'
import { type ActingOptions, actingCommand, callAndPrint, warnOfProblems } from './calling'
import { seatLine, seatText } from './text'

interface SpawnOptions extends JsonOption, SetupScriptOptions {
  purpose?: string
}

export function addSeatCommands(desk: Command): void {
  dataCommand(desk, 'seats', 'list the seats, and who fills each').action((options: JsonOption) =>
    withEngine(async (engine) => {
      const [board, peers] = await Promise.all([
        engine.call('desk.board', {}),
        engine.call('peer.list', {}),
      ])
      const { seats } = board
      warnOfProblems(board)
      const rows = seats.map(({ address, peer: id, model, branch, retired }) => {
        const peer = peers.find((one) => one.id === id)
        const filled = peer ? `${peer.name}, ${peer.status.state}` : retired ? 'retired' : '-'
        return [address, filled, model ?? '-', branch ?? '-']
      })
      const none = 'No seats. Make one with: muster desk spawn'
      print(options, seats, table(['SEAT', 'PEER', 'MODEL', 'BRANCH'], rows, none))
    }),
  )
  dataCommand(
    desk,
    'seat [seat]',
    'print a seat, by default your own, with its tasks and threads',
  ).action(async (seat: string | undefined, options: JsonOption) => {
    await callAndPrint(options, 'desk.seat', { seat }, seatText)
  })

  const spawn = dataCommand(
    desk,
    'spawn <project> <role> [name]',
    'make a seat and its worktree from a role',
  ).option('--purpose <text>', 'what it is for')
  withSetupScriptOptions(spawn).action(
    (project: string, role: string, name: string | undefined, options: SpawnOptions) =>
      withEngine(async (engine) => {
        const { purpose } = options
        const setup = setupScriptFrom(engine, options)
        const seat = await engine.call('desk.spawn', { project, role, name, purpose, setup })
        print(options, seat, `${seatLine(seat)} Next: muster desk launch ${seat.address}`)
      }),
  )

  for (const [verb, description] of [
    ['launch', 'start a peer in a seat'],
    ['replace', 'put a new peer in the place of the one in a seat'],
  ] as const) {
    dataCommand(desk, `${verb} <seat>`, description)
      .option(
        '--model <id>',
        "a model or an executable of the Desk; by default the seat's last, or as advised",
      )
      .option('--trust', "accept the runtime's folder-trust dialog")
      .action(
        async (
          seat: string,
          { json, ...params }: JsonOption & { model?: string; trust?: boolean },
        ) => {
          await callAndPrint(
            { json },
            'desk.launch',
            { ...params, seat, replace: verb === 'replace' },
            ({ model }) => `${seat} runs on ${model}.`,
          )
        },
      )
  }

  actingCommand(desk, 'checkpoint <text>', "replace your seat's checkpoint").action(
    async (text: string, { json, as }: ActingOptions) => {
      await callAndPrint({ json }, 'desk.checkpoint', { as, text }, () => 'Recorded.')
    },
  )
  dataCommand(
    desk,
    'retire <seat>',
    'remove its peer and worktree, if all is done, clean and merged',
  ).action(async (seat: string, options: JsonOption) => {
    await callAndPrint(options, 'desk.retire', { seat }, seatLine)
  })
}
