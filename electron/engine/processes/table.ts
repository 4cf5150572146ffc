import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { readdir, readFile, readlink } from 'node:fs/promises'
import { uptime } from 'node:os'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { promisify } from 'node:util'

/** Every process of a peer inherits this variable, with the peer's id as its value. */
export const PEER_MARK = 'MUSTER_PEER_ID'

export interface ProcessInfo {
  pid: number
  parent: number
  /** Its session on Linux, its process group on macOS: the pid of the process that leads it. */
  leader: number
  /** Tells it from a later process with the same pid. */
  started: string
  /** The peer that its environment names. */
  peer: string | null
}

const MARK = new RegExp(`(?:^|[\\0 ])${PEER_MARK}=(p_[0-9a-f]+)(?:[\\0 ]|$)`)
const ENVIRON_MARK = new RegExp(`(?:^|\\0)${PEER_MARK}=([^\\0]+)`)

/** So many are read in about a millisecond, and keystrokes get a turn in between. */
const PROCESSES_AT_ONCE = 50
/** A process gets its mark as it starts. Linux counts its start in hundredths of a second. */
const SETTLED_TICKS = 500

/** The marks of the older processes in the latest full list, by pid and start. */
let settledMarks = new Map<string, string | null>()

/** All live processes, or just these. Zombies count as gone. */
export async function listProcesses(pids?: number[]): Promise<ProcessInfo[]> {
  if (process.platform !== 'linux') return fromPs(pids)
  const all = pids ?? (await allPids())
  const settledBefore = uptime() * 100 - SETTLED_TICKS
  const marks = new Map<string, string | null>()
  const withMark = async (info: Omit<ProcessInfo, 'peer'>): Promise<ProcessInfo> => {
    const key = `${info.pid} ${info.started}`
    const known = settledMarks.get(key)
    const peer = known === undefined ? await markOf(info.pid) : known
    if (Number(info.started) < settledBefore && peer !== undefined) marks.set(key, peer)
    return { ...info, peer: peer ?? null }
  }
  const table: ProcessInfo[] = []
  for (let from = 0; from < all.length; from += PROCESSES_AT_ONCE) {
    if (from > 0) await nextTurn()
    const found = all.slice(from, from + PROCESSES_AT_ONCE).flatMap((pid) => statOf(pid) ?? [])
    table.push(...(await Promise.all(found.map(withMark))))
  }
  if (!pids) settledMarks = marks
  return table
}

async function allPids(): Promise<number[]> {
  return (await readdir('/proc')).map(Number).filter(Number.isInteger)
}

async function fromProc(pid: number): Promise<ProcessInfo | null> {
  const info = statOf(pid)
  return info && { ...info, peer: (await markOf(pid)) ?? null }
}

function statOf(pid: number): Omit<ProcessInfo, 'peer'> | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    // The name, in parentheses, can hold anything. The fields after it are fixed.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    if (stat === '' || fields[0] === 'Z' || fields[0] === 'X') return null
    return { pid, parent: Number(fields[1]), leader: Number(fields[3]), started: fields[19] ?? '' }
  } catch {
    return null
  }
}

/** On another thread, since the read waits for a process that is stuck. Undefined if it may work later. */
function markOf(pid: number): Promise<string | null | undefined> {
  return readFile(`/proc/${pid}/environ`, 'latin1').then(
    (environ) => ENVIRON_MARK.exec(environ)?.[1] ?? null,
    ({ code }: NodeJS.ErrnoException) => (code === 'EACCES' || code === 'ESRCH' ? null : undefined),
  )
}

async function fromPs(pids: number[] | undefined): Promise<ProcessInfo[]> {
  const args = ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command=']
  const { stdout } = await promisify(execFile)('/bin/ps', args, {
    env: { LC_ALL: 'C' },
    maxBuffer: 2 ** 27,
  })
  return parsePs(stdout).filter((info) => !pids || pids.includes(info.pid))
}

export function parsePs(output: string): ProcessInfo[] {
  const rows = output.matchAll(
    /^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(\w+ +\w+ +\d+ [\d:]+ \d+) +(.*)$/gm,
  )
  return Array.from(rows, ([, pid, parent, leader, started = '', command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    leader: Number(leader),
    started,
    peer: MARK.exec(command)?.[1] ?? null,
  }))
}

/** Names the namespace in which a process counts pids. Empty where there is none to be seen. */
export function pidSpaceOf(pid: number | 'self'): Promise<string> {
  return readlink(`/proc/${pid}/ns/pid`).catch(() => '')
}

/**
 * The peers under which a process runs. In an agent's sandbox its pid is a number that means another
 * process here, so all that share its namespace stand for it.
 */
export async function peersAround(pid: number, space: string): Promise<string[]> {
  if (space === '' || space === (await pidSpaceOf('self'))) return peersAbove(pid)
  const found = (await allPids()).map(async (other) =>
    (await pidSpaceOf(other)) === space ? peersAbove(other) : [],
  )
  return (await Promise.all(found)).flat()
}

/** By its own mark and those of its ancestors. */
async function peersAbove(pid: number): Promise<string[]> {
  const table = process.platform === 'linux' ? null : await listProcesses()
  const peers: string[] = []
  for (let next = pid; next > 1; ) {
    const info = table ? table.find((candidate) => candidate.pid === next) : await fromProc(next)
    if (info?.peer) peers.push(info.peer)
    next = info?.parent ?? 0
  }
  return peers
}
