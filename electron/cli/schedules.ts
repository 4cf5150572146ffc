import { type Command, InvalidArgumentError, Option } from 'commander'
import { adapters } from '#adapters/registry'
import { isRunning, type Peer } from '#shared/peer'
import { describeTrigger, localZone, onceAt, type Schedule, type Trigger } from '#shared/schedule'
import { checkZone } from '#shared/schedule-times'
import { localTime } from '#shared/time/local-time'
import { excerpt } from '#shared/visible-text'
import { absolute } from './arguments'
import { withEngine } from './connection'
import { readInput } from './input'
import { dataCommand, defaultCommand, type JsonOption, print, table, warn } from './output'

interface AddOptions extends JsonOption {
  in?: number
  at?: string
  cron?: string
  watch?: string
  zone?: string
  cwd?: string
  topic?: string
  bodyFile?: string
}

const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

function parseDelay(text: string): number {
  const [, count, unit = ''] = /^([1-9]\d{0,4})([smhd])$/.exec(text) ?? []
  if (!count) throw new InvalidArgumentError('Write it as 90s, 20m, 3h or 2d.')
  return Number(count) * (UNITS[unit] ?? 0)
}

/** Fields may be added, but never removed or changed. */
function row({ id, names, topic, body, trigger, author, ...schedule }: Schedule): object {
  const { paused, done, nextAt, runs, lastRunAt, problem } = schedule
  return {
    id,
    to: names,
    topic: topic ?? null,
    body,
    trigger,
    author,
    paused,
    done,
    nextAt,
    runs,
    lastRunAt,
    problem,
  }
}

function nextOf({ nextAt, paused, done }: Schedule): string {
  if (nextAt !== null) return localTime(nextAt)
  return done ? 'done' : paused ? 'paused' : 'watching'
}

function triggerOf(options: AddOptions): Trigger {
  const { at, cron, watch, zone = localZone(), cwd = '.' } = options
  if (watch !== undefined) return { type: 'watch', command: watch, cwd: absolute(cwd) }
  checkZone(zone)
  if (cron !== undefined) return { type: 'cron', pattern: cron, zone }
  if (at !== undefined) return { type: 'once', time: at, zone }
  // A time is kept to the second, and must still be to come when it arrives.
  return onceAt(Date.now() + (options.in ?? 0) + 999, zone)
}

function warnIfOff(peers: Peer[]): void {
  const notifiers = adapters.flatMap(({ runtime }) => (runtime.router?.schedules ? runtime.id : []))
  const off = peers.filter(
    ({ runtime, status }) => notifiers.includes(runtime) && !isRunning(status),
  )
  warn(
    off.map(
      ({ name, status }) =>
        `${name} is ${status.state}, so no schedule runs until: muster start ${name}`,
    ),
  )
}

export function addScheduleCommands(program: Command): void {
  const group = program.command('schedule').description('have the notifier send messages later')

  defaultCommand(group, 'ls', 'list the schedules').action(async (options: JsonOption) => {
    const schedules = await withEngine((engine) => engine.call('schedule.list', {}))
    const rows = schedules.map((one) => [
      one.id,
      one.names.join(','),
      nextOf(one),
      excerpt(describeTrigger(one.trigger), 60),
      one.problem ?? excerpt(one.topic || one.body, 50),
    ])
    const none = 'No schedules. Make one with: muster schedule add'
    print(options, schedules.map(row), table(['ID', 'TO', 'NEXT', 'WHEN', ''], rows, none))
  })

  const kinds = ['in', 'at', 'cron', 'watch'] as const
  const when = (flags: string, description: string): Option => {
    const option = new Option(flags, description)
    return option.conflicts(kinds.filter((kind) => kind !== option.name()))
  }
  dataCommand(
    group,
    'add <names...>',
    'schedule the message on standard input for peers, owner, @ROLE or @all',
  )
    .addOption(when('--in <delay>', 'once, after 90s, 20m, 3h or 2d').argParser(parseDelay))
    .addOption(when('--at <time>', 'once, at a time such as 2027-03-01T14:30'))
    .addOption(when('--cron <pattern>', "again and again, such as '30 9 * * 1-5'"))
    .addOption(when('--watch <command>', 'each line that this prints is a message'))
    .addOption(
      new Option('--zone <zone>', "such as Europe/Lisbon; this machine's unless given").conflicts(
        'watch',
      ),
    )
    .addOption(
      new Option('--cwd <dir>', 'where the watched command runs; here unless given').conflicts([
        'in',
        'at',
        'cron',
      ]),
    )
    .option('--topic <text>', 'what it is about')
    .option(
      '--body-file <file>',
      'take the message from this file; with --watch, it stands before each line',
    )
    .action(async (to: string[], options: AddOptions, command: Command) => {
      if (kinds.every((kind) => options[kind] === undefined))
        command.error('error: give one of --in, --at, --cron and --watch')
      const { watch, bodyFile, topic } = options
      const schedule = await withEngine(async (engine) => {
        const body = watch !== undefined && !bodyFile ? '' : await readInput(bodyFile, 'message')
        const peers = await engine.call('peer.list', {})
        const added = await engine.call('schedule.add', {
          to,
          topic,
          body,
          trigger: triggerOf(options),
        })
        warnIfOff(peers)
        return added
      })
      print(options, row(schedule), `${schedule.id}  ${nextOf(schedule)}`)
    })

  for (const [verb, description] of [
    ['pause', 'keep a schedule from running'],
    ['resume', 'let it run again, from now on'],
  ] as const) {
    dataCommand(group, `${verb} <id>`, description).action(
      async (id: string, options: JsonOption) => {
        const schedule = await withEngine((engine) =>
          engine.call('schedule.pause', { id, paused: verb === 'pause' }),
        )
        print(options, row(schedule), `${id}  ${nextOf(schedule)}`)
      },
    )
  }

  dataCommand(group, 'rm <id>', 'remove a schedule').action(
    async (id: string, options: JsonOption) => {
      await withEngine((engine) => engine.call('schedule.remove', { id }))
      print(options, { id }, `${id} is removed.`)
    },
  )
}
