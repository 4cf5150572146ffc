import { createReadStream } from 'node:fs'
import { type Command, Option } from 'commander'
import {
  describeJobState,
  describeTask,
  isOver,
  type Job,
  JobOrder,
  MAX_JOB_BYTES,
} from '#shared/job'
import type { Client } from '#shared/protocol/client'
import { parseOrRefuse, Refusal } from '#shared/refusal'
import { readableLine } from '#shared/shell'
import { excerpt, plainOutput } from '#shared/visible-text'
import { Name } from '#shared/words'
import { causeOf } from '../engine/files/text'
import { absolute, parseCount } from './arguments'
import { withEngine } from './connection'
import { readUpTo } from './input'
import { dataCommand, defaultCommand, type JsonOption, print, table, warn } from './output'
import { runBundle } from './runtimes'

interface RunOptions extends JsonOption {
  worker?: string
  read?: string
  write?: string
  from?: string
  cwd?: string
  timeout?: number
  safeToRepeat?: boolean
  detach?: boolean
}

interface ServeOptions {
  name: string
  workdir: string
  maxConcurrency: number
  readonly?: boolean
}

async function readBase64(file: string | undefined): Promise<string> {
  try {
    const stream = file ? createReadStream(file) : process.stdin
    return (await readUpTo(stream, MAX_JOB_BYTES, 'it is over 1 MB')).toString('base64')
  } catch (error) {
    throw new Refusal('invalid', `Cannot read ${file ?? 'standard input'}: ${causeOf(error)}.`)
  }
}

/** Prints its output as it comes, and fails as it does. Only a terminal gets it made harmless. */
async function follow(engine: Client, id: string, options: JsonOption): Promise<void> {
  const decoder = new TextDecoder()
  let output = Buffer.alloc(0)
  let job: Job | undefined
  do {
    const before: Job | undefined = job
    const next = await engine.call('job.get', { id, offset: output.length, wait: before?.state })
    job = next.job
    if (before && before.attempts > 0 && job.attempts > before.attempts) {
      warn([`${id} was lost, and runs again.`])
      output = Buffer.alloc(0)
      job = { ...job, state: 'queued' }
      continue
    }
    const bytes = Buffer.from(next.base64, 'base64')
    output = Buffer.concat([output, bytes])
    if (!options.json)
      process.stdout.write(
        process.stdout.isTTY ? plainOutput(decoder.decode(bytes, { stream: true })) : bytes,
      )
    if (job.state === 'lost' && before?.state !== 'lost' && !isOver(job))
      warn([`${id} ${describeJobState(job)}. It waits for a worker.`])
  } while (!isOver(job))
  if (options.json) print(options, { ...job, output: output.toString() }, '')
  if (job.state !== 'done') throw new Refusal('failed', `${id} ${describeJobState(job)}.`)
  if (job.reason) warn([`${id}: ${job.reason}.`])
}

async function taskOf(words: string[], options: RunOptions): Promise<object> {
  const { read, write, from, cwd, timeout: seconds } = options
  if (read !== undefined) return { type: 'read', path: read }
  if (write !== undefined) return { type: 'write', path: write, base64: await readBase64(from) }
  const command = words.length === 1 ? words[0] : readableLine(words)
  return { type: 'command', command, cwd, seconds }
}

async function run(words: string[], options: RunOptions, command: Command): Promise<void> {
  const { worker, read, write, safeToRepeat: repeatable } = options
  if ([words.length > 0, read !== undefined, write !== undefined].filter(Boolean).length !== 1)
    command.error('error: give one of: -- COMMAND, --read PATH, --write PATH')
  const task = await taskOf(words, options)
  await withEngine(async (engine) => {
    const order = parseOrRefuse(JobOrder, { worker, task, repeatable })
    const { away, ...job } = await engine.call('job.run', order)
    if (away) warn([`${job.worker} is away, so ${job.id} waits until it serves again.`])
    if (job.peer) print(options, job, `${job.id} waits for the owner. Its result comes as mail.`)
    else if (options.detach) print(options, job, job.id)
    else await follow(engine, job.id, options)
  })
}

function serveWorker(options: ServeOptions, command: Command): Promise<void> {
  if (options.workdir === '') command.error('error: --workdir is empty')
  const worker = {
    name: parseOrRefuse(Name, options.name),
    workdir: absolute(options.workdir),
    concurrency: options.maxConcurrency,
    readonly: Boolean(options.readonly),
  }
  return runBundle('relay.js', 'worker', JSON.stringify(worker))
}

export function addJobCommands(program: Command): void {
  const workers = program.command('worker').description('take jobs from the relay')
  defaultCommand(workers, 'ls', 'list the workers').action(async (options: JsonOption) => {
    const all = await withEngine((engine) => engine.call('worker.list', {}))
    const rows = all.map(({ name, workdir, readonly, serving, running, queued }) => [
      name,
      serving ? 'serving' : 'away',
      String(running),
      String(queued),
      `${workdir}${readonly ? ' (read-only)' : ''}`,
    ])
    print(
      options,
      all,
      table(
        ['NAME', 'STATE', 'RUNNING', 'QUEUED', 'FOLDER'],
        rows,
        'No workers. Start one with: muster worker serve',
      ),
    )
  })
  workers
    .command('serve')
    .description('take jobs in the foreground; it needs no engine')
    .requiredOption('--name <name>', 'processes with one name share its queue')
    .requiredOption('--workdir <dir>', 'the folder that its jobs work in')
    .option('--max-concurrency <count>', 'how many jobs at once', parseCount, 1)
    .option('--readonly', 'refuse commands and writes')
    .action(serveWorker)

  const jobs = program
    .command('job')
    .description('run a command, or read or write a file, on a worker')
  defaultCommand(jobs, 'ls', 'list the jobs, newest first').action(async (options: JsonOption) => {
    const all = await withEngine((engine) => engine.call('job.list', {}))
    const rows = all.map(({ id, state, worker = '', peer, task }) => [
      id,
      state,
      worker,
      peer?.name ?? 'you',
      excerpt(describeTask(task), 60),
    ])
    print(
      options,
      all,
      table(
        ['ID', 'STATE', 'WORKER', 'FOR', ''],
        rows,
        'No jobs. Run one with: muster job run -- COMMAND',
      ),
    )
  })
  dataCommand(jobs, 'run [command...]', 'submit a job, and print its output as it comes')
    .option('--worker <name>', 'NAME or HOST/NAME; needed if there are several')
    .option('--read <path>', "print this file of the worker's folder")
    .option('--write <path>', 'give this file what is on standard input')
    .option('--from <file>', 'with --write, take it from this file')
    .addOption(
      new Option('--cwd <dir>', "a folder in the worker's, to run in").conflicts(['read', 'write']),
    )
    .option(
      '--timeout <seconds>',
      'end the command after this long; an hour unless given',
      parseCount,
    )
    .option('--safe-to-repeat', 'run it again if its worker dies')
    .option('--detach', 'print its id, and do not wait')
    .action(run)
  dataCommand(jobs, 'show <id>', 'print its output, and wait for its end').action(
    (id: string, options: JsonOption) => withEngine((engine) => follow(engine, id, options)),
  )
}
