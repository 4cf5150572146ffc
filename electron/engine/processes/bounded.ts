import { spawn } from 'node:child_process'
import { patience } from '#shared/time/patience'
import type { Environment } from '../environment/inherited'
import { signalProcess } from './signal'

/** A subshell holds a pipe from the engine, and ends the whole group if the engine dies. */
const LIFELINE = '(read -r _ <&3; kill -9 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-'

/** Of standard error, so much is kept from its start and from its end. */
const ERROR_EDGE = 8192

export interface Job {
  argv: string[]
  cwd: string
  env: Environment
  input?: string
  /** With null there is no limit, and its output is not kept. */
  maxBytes: number | null
  limitMs: number | null
  signal?: AbortSignal
  /** Gets standard output as it comes. */
  onOutput?(text: string, bytes: Buffer): void
}

export interface Ran {
  /** Null if it did not end by itself. */
  exit: number | null
  stdout: string
  stderr: string
  /** Why it was ended. */
  cut: 'size' | 'time' | 'abort' | null
}

/** Runs a program to its end, within bounds. Nothing that stays in its process group outlives it. */
export function runBounded(job: Job): Promise<Ran> {
  const { argv, cwd, env, input, maxBytes, limitMs, signal } = job
  const child = spawn('/bin/sh', ['-c', LIFELINE, 'sh', ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  })
  const chunks: Buffer[] = []
  const decoder = new TextDecoder()
  let size = 0
  let stderr = ''
  let cut: Ran['cut'] = null
  const end = (cause: Ran['cut']): void => {
    cut ??= cause
    if (child.pid) signalProcess(-child.pid, 'SIGKILL')
    // What has left the group may hold the pipes.
    if (cause) for (const stream of child.stdio) stream?.destroy()
  }
  const abort = (): void => end('abort')
  const cancel = limitMs === null ? null : patience(limitMs, () => end('time'))
  signal?.addEventListener('abort', abort)
  if (signal?.aborted) abort()
  for (const stream of child.stdio) stream?.on('error', () => {})
  child.stdin.end(input)
  child.stdout.on('data', (chunk: Buffer) => {
    size += chunk.length
    if (maxBytes !== null && size > maxBytes) end('size')
    else if (maxBytes !== null) chunks.push(chunk)
    job.onOutput?.(decoder.decode(chunk, { stream: true }), chunk)
  })
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr += text
    if (stderr.length > 2 * ERROR_EDGE)
      stderr = stderr.slice(0, ERROR_EDGE) + stderr.slice(-ERROR_EDGE)
  })
  // The lifeline is still in the group then, so its id is nobody else's.
  child.once('exit', () => end(null))
  return new Promise((resolve) => {
    const finish = (exit: number | null): void => {
      cancel?.()
      signal?.removeEventListener('abort', abort)
      resolve({ exit: cut ? null : exit, stdout: Buffer.concat(chunks).toString(), stderr, cut })
    }
    child.once('close', finish).once('error', (error) => {
      stderr = error.message
      finish(null)
    })
  })
}

export function lastWords({ stderr }: Ran): string {
  return stderr.trim().split('\n').at(-1)?.slice(0, 500) ?? ''
}
