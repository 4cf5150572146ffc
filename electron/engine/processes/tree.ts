import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '#shared/refusal'
import { signalProcess } from './signal'
import { listProcesses, type ProcessInfo } from './table'

/** How long a process gets to end by itself after each signal. */
export const GRACE_MS = 2000
const CHECK_MS = 20
/** A process may fork as it is killed, so the search is repeated. */
const SIGNALS = ['SIGTERM', 'SIGKILL', 'SIGKILL', 'SIGKILL'] as const

const same = (a: ProcessInfo, b: ProcessInfo): boolean => a.pid === b.pid && a.started === b.started

/**
 * The processes that carry the peer's mark or were its own before, and all below them. The mark
 * finds a daemon that left the tree; the tree and the session find a child that emptied its
 * environment.
 */
export function selectTree(
  table: ProcessInfo[],
  peer: string,
  known: ProcessInfo[],
): ProcessInfo[] {
  const members = new Set<number>()
  const belongs = (info: ProcessInfo): boolean =>
    info.peer === peer ||
    members.has(info.parent) ||
    members.has(info.leader) ||
    known.some((earlier) => same(earlier, info))
  for (let size = -1; size !== members.size; ) {
    size = members.size
    for (const info of table) if (info.pid !== process.pid && belongs(info)) members.add(info.pid)
  }
  return table.filter((info) => members.has(info.pid))
}

/** One peer's processes. Look before ending any of them: a child loses its place when its parent dies. */
export class ProcessTree {
  readonly #peer: string
  #members: ProcessInfo[] = []

  constructor(peer: string) {
    this.#peer = peer
  }

  async look(): Promise<void> {
    this.#members = selectTree(await listProcesses(), this.#peer, this.#members)
  }

  /** Signals a process only if it is one of this tree. */
  signal(pid: number, signal: NodeJS.Signals): void {
    if (!this.#members.some((member) => member.pid === pid)) return
    // `end` reports those that remain.
    if (signalProcess(pid, signal)) signalProcess(pid, 'SIGCONT')
  }

  async end(): Promise<void> {
    await this.look()
    for (const signal of SIGNALS) {
      if (this.#members.length === 0) return
      for (const { pid } of this.#members) this.signal(pid, signal)
      for (let waited = 0; waited < GRACE_MS && (await this.#anyAlive()); waited += CHECK_MS) {
        await sleep(CHECK_MS)
      }
      await this.look()
    }
    const left = this.#members.map(({ pid }) => pid).join(', ')
    if (left)
      throw new Refusal('failed', `These processes would not end: ${left}. End them yourself.`)
  }

  async #anyAlive(): Promise<boolean> {
    const now = await listProcesses(this.#members.map(({ pid }) => pid))
    return now.some((info) => this.#members.some((member) => same(member, info)))
  }
}
