import { createWriteStream } from 'node:fs'
import { resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { type ActivityQuery, type Entry, EntryKind } from '#shared/activity'
import type { Client } from '#shared/protocol/client'
import { describeAbsence } from '#shared/recording/absence'
import { asciicastLines } from '#shared/recording/asciicast'
import { loadClip, REACH_MS } from '#shared/recording/load'
import { messageOf, Refusal } from '#shared/refusal'
import { localTime } from '#shared/time/local-time'
import { excerpt } from '#shared/visible-text'
import { parseCount, parseTime } from './arguments'
import { fetchPeer, withEngine } from './connection'
import { type LimitOption, limitOption, newest } from './newest'
import { dataCommand, type JsonOption, print, table } from './output'

interface ActivityOptions extends LimitOption, Pick<ActivityQuery, 'kind' | 'since' | 'until'> {
  peer?: string
  search?: string
}

interface RecordingOptions extends JsonOption {
  event?: number
  at?: number
  before: number
  after: number
  output?: string
}

/** Fields may be added, but never removed or changed. */
function row({ id, at, kind, event, peer, peerName, subject, summary, detail }: Entry): object {
  return { id, at, kind, event, peer: peerName, peerId: peer, subject, summary, detail }
}

function line({ id, at, kind, peerName, summary, detail }: Entry): string[] {
  const what = detail ? `${summary}: ${excerpt(detail, 100)}` : summary
  return [String(id), localTime(at), kind, peerName ?? '-', what]
}

async function collect(engine: Client, options: ActivityOptions): Promise<Entry[]> {
  const { search: text, kind, since, until } = options
  const peer = options.peer === undefined ? undefined : (await fetchPeer(engine, options.peer)).id
  return newest<Entry>(options, async (after) => {
    const query = { text, peer, kind, since, until, after }
    const { entries, more } = await engine.call('activity.search', query)
    return { items: entries, more }
  })
}

interface Moment {
  peer: string
  name: string
  at: number
  label: string
}

/** With a name as well as an event, it is that peer's terminal at the time of the event. */
async function momentOf(
  engine: Client,
  name: string | undefined,
  { event, at = Date.now() }: RecordingOptions,
): Promise<Moment> {
  const entry = event === undefined ? null : await engine.call('activity.get', { id: event })
  const when = { at: entry?.at ?? at, label: entry?.summary ?? localTime(at) }
  if (name !== undefined) return { ...when, name, peer: (await fetchPeer(engine, name)).id }
  if (entry?.peer && entry.peerName) return { ...when, name: entry.peerName, peer: entry.peer }
  throw new Refusal('invalid', `Event ${event} is of no peer. Name one to see it at that time.`)
}

async function exportRecording(name: string | undefined, options: RecordingOptions): Promise<void> {
  const { moment, clip } = await withEngine(async (engine) => {
    const moment = await momentOf(engine, name, options)
    const { peer, at } = moment
    const span = { at, from: at - options.before * 1000, to: at + options.after * 1000 }
    return { moment, clip: await loadClip(engine, peer, span) }
  })
  if (typeof clip === 'string')
    throw new Refusal('not-found', `There is no recording. ${describeAbsence(clip, moment.name)}`)

  const { from, at, to } = clip
  const lines = asciicastLines(clip, `${moment.name}, ${localTime(at)}`, moment.label)
  const result = { peer: moment.name, from, at, to }
  if (options.output !== undefined) {
    const file = resolve(options.output)
    await pipeline(lines, createWriteStream(file, { mode: 0o600 })).catch((error: unknown) => {
      throw new Refusal('failed', `Cannot write ${file}: ${messageOf(error)}`)
    })
    const text = `Wrote ${moment.name} from ${localTime(from)} to ${localTime(to)} to ${file}`
    print(options, { ...result, file, asciicast: null }, text)
  } else if (options.json) {
    print(options, { ...result, file: null, asciicast: [...lines].join('') }, '')
  } else await pipeline(lines, process.stdout, { end: false })
}

function parseSeconds(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number of seconds.')
  return Number(text)
}

export function addActivityCommands(program: Command): void {
  dataCommand(program, 'activity', 'list launches, exits, approvals, mail and notices')
    .option('--peer <name>', "only this peer's")
    .addOption(new Option('--kind <kind>', 'only those of this kind').choices(EntryKind.options))
    .option('--search <words>', 'only those that hold every word')
    .option('--since <time>', 'only those from this date or time on', parseTime)
    .option('--until <time>', 'only those up to this date or time', parseTime)
    .addOption(limitOption())
    .action(async (options: ActivityOptions) => {
      const found = await withEngine((engine) => collect(engine, options))
      const listing = table(
        ['EVENT', 'TIME', 'KIND', 'PEER', 'WHAT'],
        found.map(line),
        'No event matches.',
      )
      print(options, found.map(row), listing)
    })

  dataCommand(program, 'recording [name]', "export a peer's terminal around a moment as asciicast")
    .option('--event <id>', 'the moment of this event, and unless named, its peer', parseCount)
    .addOption(
      new Option('--at <time>', 'the moment (now)').argParser(parseTime).conflicts('event'),
    )
    .option('--before <seconds>', 'how much before it', parseSeconds, REACH_MS / 1000)
    .option('--after <seconds>', 'how much after it', parseSeconds, REACH_MS / 1000)
    .option('--output <file>', 'write it here, and not to stdout')
    .action((name: string | undefined, options: RecordingOptions, command: Command) => {
      if (name === undefined && options.event === undefined)
        command.error('error: name a peer, or give --event')
      return exportRecording(name, options)
    })
}
