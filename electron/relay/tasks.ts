import { constants } from 'node:fs'
import { lstat, mkdir, open, realpath } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { type JobNews, MAX_JOB_BYTES, type Task } from '#shared/job'
import { isWithin } from '#shared/paths'
import { codeOf } from '#shared/refusal'
import type { Environment } from '../engine/environment/inherited'
import { writeWhole } from '../engine/files/replace'
import { causeOf } from '../engine/files/text'
import { runBounded } from '../engine/processes/bounded'

export type Ending = Pick<Extract<JobNews, { type: 'ended' }>, 'state' | 'exit' | 'reason'>

export interface Bench {
  /** With no link in it. */
  workdir: string
  readonly: boolean
  env: Environment
  stop: AbortSignal
  /** Gets at most `MAX_JOB_BYTES` in all. */
  output(bytes: Buffer): void
}

const DONE: Ending = { state: 'done', exit: null, reason: null }

/** Where a path leads once its links are followed. The part that does not exist yet is taken as it is. */
async function destinationOf(path: string): Promise<string> {
  try {
    return await realpath(path)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
    if (await lstat(path).catch(() => null)) throw new Error('it is a link that leads nowhere')
    return join(await destinationOf(dirname(path)), basename(path))
  }
}

async function inside(workdir: string, given: string): Promise<string> {
  const path = await destinationOf(resolve(workdir, given))
  if (isWithin(workdir, path)) return path
  throw new Error(`it is outside ${workdir}`)
}

async function read(path: string): Promise<Buffer> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const stats = await file.stat()
    if (!stats.isFile()) throw new Error('it is not a regular file')
    if (stats.size > MAX_JOB_BYTES) throw new Error('it is over 1 MB')
    return (await file.readFile()).subarray(0, MAX_JOB_BYTES)
  } finally {
    await file.close()
  }
}

async function runCommand(
  { command, seconds }: Extract<Task, { type: 'command' }>,
  cwd: string,
  bench: Bench,
): Promise<Ending> {
  let room = MAX_JOB_BYTES
  if (!(await lstat(cwd)).isDirectory()) throw new Error('it is not a folder')
  const { exit, cut } = await runBounded({
    argv: ['/bin/sh', '-c', 'exec /bin/sh -c "$1" 2>&1', 'sh', command],
    cwd,
    env: bench.env,
    maxBytes: null,
    limitMs: seconds * 1000,
    signal: bench.stop,
    onOutput(_, bytes) {
      if (room > 0) bench.output(bytes.subarray(0, room))
      room -= bytes.length
    },
  })
  if (cut === 'abort') return { state: 'lost', exit, reason: 'its worker was stopped' }
  const how =
    cut === 'time' ? `it took over ${seconds} s` : exit === null ? 'it was ended by a signal' : null
  return {
    state: exit === 0 ? 'done' : 'failed',
    exit,
    reason: how ?? (room < 0 ? 'its output past 1 MB is left out' : null),
  }
}

export async function perform(task: Task, bench: Bench): Promise<Ending> {
  const failed = (reason: string): Ending => ({ state: 'failed', exit: null, reason })
  if (bench.readonly && task.type !== 'read') return failed('its worker is read-only')
  const given = task.type === 'command' ? task.cwd : task.path
  try {
    const path = await inside(bench.workdir, given)
    if (task.type === 'command') return await runCommand(task, path, bench)
    if (task.type === 'read') bench.output(await read(path))
    else {
      if ((await lstat(path).catch(() => null))?.isFile() === false)
        throw new Error('it is not a regular file')
      await mkdir(dirname(path), { recursive: true })
      writeWhole(path, Buffer.from(task.base64, 'base64'), undefined, true)
    }
    return DONE
  } catch (error) {
    return failed(
      `cannot ${task.type === 'command' ? 'run in' : task.type} ${given}: ${causeOf(error)}`,
    )
  }
}
