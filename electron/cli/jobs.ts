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
import { parseCount } from './arguments'
import { withEngine } from './connection'
import { dataCommand, defaultCommand, type JsonOption, print, table, warn } from './output'
import { absolute } from './peer-options'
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

async function readBytes(file: string | undefined): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of file ? createReadStream(file) : process.stdin) {
      size += chunk.length
      if (size > MAX_JOB_BYTES) throw new Error('it is over 1 MB')
      chunks.push(chunk)
    }
  } catch (error) {
    throw new Refusal('invalid', `Cannot read ${file ?? 'standard input'}: ${causeOf(error)}.`)
  }
  return Buffer.concat(chunks).toString('base64')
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

async function run(words: string[], options: RunOptions, command: Command): Promise<void> {
  const { worker, read, write, from, cwd, timeout: seconds, safeToRepeat: repeatable } = options
  if ([words.length > 0, read !== undefined, write !== undefined].filter(Boolean).length !== 1)
    command.error('error: give one of: -- COMMAND, --read PATH, --write PATH')
  const task =
    read !== undefined
      ? { type: 'read', path: read }
      : write !== undefined
        ? { type: 'write', path: write, base64: await readBytes(from) }
        : {
            type: 'command',
            command: words.length === 1 ? words[0] : readableLine(words),
            cwd,
            seconds,
          }
  await withEngine(async (engine) => {
    const job = await engine.call('job.run', parseOrRefuse(JobOrder, { worker, task, repeatable }))
    if (job.peer) print(options, job, `${job.id} waits for the owner. Its result comes as mail.`)
    else if (options.detach) print(options, job, job.id)
    else await follow(engine, job.id, options)
  })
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
      rows.length > 0
        ? table(['NAME', 'STATE', 'RUNNING', 'QUEUED', 'FOLDER'], rows)
        : 'No workers. Start one with: muster worker serve',
    )
  })
  workers
    .command('serve')
    .description('take jobs in the foreground; it needs no engine')
    .requiredOption('--name <name>', 'processes with one name share its queue')
    .requiredOption('--workdir <dir>', 'the folder that its jobs work in')
    .option('--max-concurrency <count>', 'how many jobs at once', parseCount, 1)
    .option('--readonly', 'refuse commands and writes')
    .action(
      (
        {
          name,
          workdir,
          maxConcurrency,
          readonly,
        }: { name: string; workdir: string; maxConcurrency: number; readonly?: boolean },
        command: Command,
      ) => {
        if (workdir === '') command.error('error: --workdir is empty')
        const options = {
          name: parseOrRefuse(Name, name),
          workdir: absolute(workdir),
          concurrency: maxConcurrency,
          readonly: Boolean(readonly),
        }
        return runBundle('relay.js', 'worker', JSON.stringify(options))
      },
    )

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
      rows.length > 0
        ? table(['ID', 'STATE', 'WORKER', 'FOR', ''], rows)
        : 'No jobs. Run one with: muster job run -- COMMAND',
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
