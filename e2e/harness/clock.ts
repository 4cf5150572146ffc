import { execFileSync } from 'node:child_process'
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Jump } from '#shared/time/jumps'
import { findProcess, signal } from '../world/processes'
import { checkout } from './installation'
import type { Sandbox } from './sandbox'

const TABLE_BYTES = 64 * 1024
/** Long enough for every signal to land, and too short to count as a freeze. */
const STOP_MS = 100

export const CLOCK_UNAVAILABLE =
  process.platform === 'linux' ? null : "a sandbox's clock can be moved only on Linux"

/**
 * The wall clock of whatever starts with `env`, and the times that it reads from files. A program
 * that is linked statically, as Codex is, keeps the machine's.
 */
export class MovableClock {
  readonly env: { LD_PRELOAD: string }
  readonly #sandbox: Sandbox
  readonly #table: string
  #moves = 0
  #seconds = 0

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox
    this.#table = join(sandbox.root, 'clock.table')
    this.env = { LD_PRELOAD: join(sandbox.root, 'clock.so') }
    writeFileSync(this.#table, Buffer.alloc(TABLE_BYTES))
    execFileSync('gcc', [
      '-O1',
      '-shared',
      '-fPIC',
      '-o',
      this.env.LD_PRELOAD,
      `-DTABLE=${JSON.stringify(this.#table)}`,
      `-DTABLE_BYTES=${TABLE_BYTES}`,
      join(checkout().app, 'e2e', 'harness', 'clock.c'),
      '-ldl',
      '-lpthread',
    ])
  }

  now(): number {
    return Date.now() + this.#seconds * 1000
  }

  /** As when someone sets the clock, while everything runs. */
  move(seconds: number): void {
    this.#seconds += seconds
    const file = openSync(this.#table, 'r+')
    const put = (word: number, ...values: number[]): void =>
      void writeSync(file, BigInt64Array.from(values, BigInt), 0, values.length * 8, word * 8)
    put(1 + 2 * this.#moves, Date.now(), this.#seconds)
    put(0, ++this.#moves)
    closeSync(file)
  }

  /**
   * As when a laptop's lid is closed and opened: every process stops, and goes on with the wall
   * clock ahead. Timers see only `stoppedMs` of that.
   */
  async sleep(seconds: number, stoppedMs = STOP_MS): Promise<void> {
    const stopped = new Set<number>()
    const running = (): number[] => this.#sandbox.pids().filter((pid) => !stopped.has(pid))
    // Parents stop first and go on last, since tmux and shells act on a child that they see stop.
    for (let pids = running(); pids.length > 0; pids = running()) {
      for (const pid of parentsFirst(pids)) {
        signal(pid, 'SIGSTOP')
        stopped.add(pid)
      }
    }
    await sleep(stoppedMs)
    this.move(seconds)
    for (const pid of [...stopped].reverse()) signal(pid, 'SIGCONT')
  }

  /** The jumps that the sandbox's engines have noticed. */
  noticed(): Jump[] {
    try {
      const path = join(this.#sandbox.musterHome, 'run', 'jumps.json')
      return Jump.array().parse(JSON.parse(readFileSync(path, 'utf8')))
    } catch {
      return []
    }
  }
}

function parentsFirst(pids: number[]): number[] {
  const parents = new Map(pids.map((pid) => [pid, findProcess(pid)?.parent ?? 0]))
  const depth = (pid: number): number => (parents.has(pid) ? 1 + depth(parents.get(pid) ?? 0) : 0)
  return pids.toSorted((a, b) => depth(a) - depth(b))
}
