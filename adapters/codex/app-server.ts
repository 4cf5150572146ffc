import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import { excerpt } from '#shared/visible-text'
import type { LaunchContext, Program } from '../contract'
import { textOf } from '../files'
import { plainRows } from '../screen'
import { Channel } from './channel'

const PID_FILE = 'app-server.pid'
const PANE_PID_FILE = 'tui.pid'
const LOG_FILE = 'app-server.log'

/** It listens within a second, and nothing announces when. */
const LISTEN_WAIT = { limitMs: 30_000, everyMs: 50 }

/** tmux keeps neither the pid nor the last words of a service. */
const RECORDING = `echo $$ >"$0/${PID_FILE}"; exec "$@" 2>"$0/${LOG_FILE}"`

/** Starts the launch's app-server, and gives an open channel to it. */
export async function startAppServer(launch: LaunchContext, command: string[]): Promise<Channel> {
  const { dir, serviceSocket } = launch
  const argv = ['/bin/sh', '-c', RECORDING, dir, ...command]
  await launch.startService('app-server', { argv, env: {} })
  const deadline = clock.running() + LISTEN_WAIT.limitMs
  for (;;) {
    const channel = new Channel(serviceSocket)
    try {
      await channel.open()
      return channel
    } catch (error) {
      channel.close()
      if (signal(dir, PID_FILE, 0) === 'gone' || isZombie(dir)) throw new Error(lastWords(dir))
      if (!isNobodyThere(error) || clock.running() > deadline) throw error
    }
    await sleep(LISTEN_WAIT.everyMs)
  }
}

/** Ends a server that is of no use, which would otherwise keep the conversation locked. */
export function endAppServer(dir: string): void {
  signal(dir, PID_FILE, 'SIGKILL')
}

/** The pane's program, started so that `endPane` can find it. */
export function endable(dir: string, { argv, env }: Program): Program {
  return { argv: ['/bin/sh', '-c', `echo $$ >"$0/${PANE_PID_FILE}"; exec "$@"`, dir, ...argv], env }
}

/** A TUI that is asked to end may do so with status 0, as if the owner had quit it. */
export function endPane(dir: string): void {
  signal(dir, PANE_PID_FILE, 'SIGKILL')
}

export function isNobodyThere(error: unknown): boolean {
  return ['ENOENT', 'ECONNREFUSED'].includes(codeOf(error))
}

function lastWords(dir: string): string {
  const lines = plainRows(textOf(join(dir, LOG_FILE))).filter(Boolean)
  const last = lines.findLast((line) => /^error/i.test(line)) ?? lines.at(-1)
  return last ? `it ended with: ${excerpt(last, 200)}` : 'it ended at once'
}

/** To its whole group, because npm's `codex` is a wrapper around the real one. */
function signal(
  dir: string,
  pidFile: string,
  name: NodeJS.Signals | 0,
): 'sent' | 'gone' | 'not-started' {
  const pid = Number(textOf(join(dir, pidFile)))
  if (!(pid > 1)) return 'not-started'
  try {
    process.kill(-pid, name)
    return 'sent'
  } catch {
    return 'gone'
  }
}

/** On Linux, tmux can miss the end of a child, which then still takes signals. */
function isZombie(dir: string): boolean {
  const pid = Number(textOf(join(dir, PID_FILE)))
  return /\) Z [^)]*$/.test(textOf(`/proc/${pid}/stat`))
}
