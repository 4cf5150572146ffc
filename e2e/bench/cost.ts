import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { commandLineOf, readProc, statFieldsOf } from '../world/processes'

/** Linux reports CPU time in hundredths of a second, whatever its own tick. */
const TICK_MS = 10

interface Counters {
  /** Its own, and that of the children that it has reaped. */
  cpuMs: number
  /** Page faults of reaped children. Even the briefest process adds some. */
  childFaults: number
}

export interface CpuCost {
  /** Percent of one core. */
  percent: number
  /** At least so many processes were started. */
  spawned: number
  /** Percent of one core, by kind of process. */
  byKind: Map<string, number>
}

interface MemoryCost {
  /** Proportional set size. */
  megabytes: number
  byKind: Map<string, number>
}

function kindOf(pid: number): string {
  const type = /--type=(\S+)/.exec(commandLineOf(pid))?.[1]
  if (type !== 'zygote') return type ?? readProc(pid, 'comm').trim()
  // What Chromium's zygote forks may keep its command line, and only the threads tell them apart.
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => readProc(pid, `task/${id}/comm`))
  if (threads.some((name) => name.startsWith('VizCompositor'))) return 'gpu-process'
  return threads.includes('Compositor\n') ? 'renderer' : type
}

function countersOf(pid: number): Counters {
  const fields = statFieldsOf(pid)
  const field = (index: number): number => Number(fields[index] ?? 0)
  // Hundreds of small processes may each use less than a tick. The scheduler counts nanoseconds,
  // but only for one thread.
  const nanoseconds = field(17) === 1 ? Number.parseInt(readProc(pid, 'schedstat'), 10) : 0
  const ownMs = nanoseconds > 0 ? nanoseconds / 1e6 : (field(11) + field(12)) * TICK_MS
  return { cpuMs: ownMs + (field(13) + field(14)) * TICK_MS, childFaults: field(8) }
}

function sumByKind(pids: number[], amount: (pid: number) => number): [number, Map<string, number>] {
  const byKind = new Map<string, number>()
  for (const pid of pids) {
    const kind = kindOf(pid)
    byKind.set(kind, (byKind.get(kind) ?? 0) + amount(pid))
  }
  return [[...byKind.values()].reduce((sum, part) => sum + part, 0), byKind]
}

/** What the processes use over a time. `counted` is asked at its start and at its end. */
export async function cpuOver(ms: number, counted: () => number[]): Promise<CpuCost> {
  const look = (): Map<number, Counters> => new Map(counted().map((pid) => [pid, countersOf(pid)]))
  const before = look()
  const began = performance.now()
  await sleep(ms)
  const after = look()
  const elapsed = performance.now() - began
  const [percent, byKind] = sumByKind([...after.keys()], (pid) => {
    const used = (after.get(pid)?.cpuMs ?? 0) - (before.get(pid)?.cpuMs ?? 0)
    return (100 * Math.max(used, 0)) / elapsed
  })
  const signs = [...after].filter(([pid, now]) => before.get(pid)?.childFaults !== now.childFaults)
  return { percent, byKind, spawned: signs.length }
}

export function memoryOf(pids: number[]): MemoryCost {
  const [megabytes, byKind] = sumByKind(
    pids,
    (pid) => Number(/^Pss: +(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024,
  )
  return { megabytes, byKind }
}

/** The parts of a cost in a line, largest first. */
export function describeParts(byKind: Map<string, number>): string {
  return [...byKind]
    .filter(([, amount]) => amount >= 0.05)
    .sort(([, a], [, b]) => b - a)
    .map(([kind, amount]) => `${kind} ${amount.toFixed(1)}`)
    .join(', ')
}
