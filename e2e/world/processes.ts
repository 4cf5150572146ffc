import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

export interface ProcessInfo {
  pid: number
  parent: number
  /** Tells a process from a later one with the same pid. */
  startedAt: string
  environment: string[]
}

const RECHECK_MS = 20

/** A file of a process on Linux. Empty if it has just exited, or is another user's. */
export function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

/** The fields of `stat` from the state on. The name before them may hold spaces. */
export function statFieldsOf(pid: number | string): string[] {
  const stat = readProc(pid, 'stat')
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ')
}

export function commandLineOf(pid: number): string {
  return readProc(pid, 'cmdline').replaceAll('\0', ' ')
}

function fromProc(pid: string): ProcessInfo[] {
  const fields = statFieldsOf(pid)
  const [state, parent, startedAt] = [fields[0], fields[1], fields[19]]
  if (startedAt === undefined || state === 'Z') return []
  const environment = readProc(pid, 'environ').split('\0')
  return [{ pid: Number(pid), parent: Number(parent), startedAt, environment }]
}

function fromPs(): ProcessInfo[] {
  const table = execFileSync('/bin/ps', ['-axwwE', '-o', 'pid=,ppid=,state=,lstart=,command='], {
    encoding: 'utf8',
    env: { LC_ALL: 'C' },
    maxBuffer: Number.POSITIVE_INFINITY,
  })
  return table.split('\n').flatMap((line) => {
    const [pid, parent, state, ...rest] = line.trim().split(/\s+/)
    if (!state || state.startsWith('Z')) return []
    const startedAt = rest.slice(0, 5).join(' ')
    return [{ pid: Number(pid), parent: Number(parent), startedAt, environment: rest.slice(5) }]
  })
}

/** Every running process. One that has exited but is not yet reaped does not count. */
export function listProcesses(): ProcessInfo[] {
  if (process.platform !== 'linux') return fromPs()
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(fromProc)
}

export function findProcess(pid: number): ProcessInfo | undefined {
  const candidates = process.platform === 'linux' ? fromProc(String(pid)) : fromPs()
  return candidates.find((candidate) => candidate.pid === pid)
}

export function isAlive(pid: number): boolean {
  return findProcess(pid) !== undefined
}

/** The chosen processes and all their descendants. */
export function processTrees(isRoot: (process: ProcessInfo) => boolean): ProcessInfo[] {
  const all = listProcesses().filter(({ pid }) => pid !== process.pid)
  const found = new Set(all.filter(isRoot))
  // Iterating a set also visits what is added to it meanwhile.
  for (const { pid } of found) {
    for (const child of all.filter(({ parent }) => parent === pid)) found.add(child)
  }
  return [...found]
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error
  }
}

export async function untilEnded(pid: number): Promise<void> {
  while (isAlive(pid)) await sleep(RECHECK_MS)
}
