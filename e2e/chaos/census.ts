import { execFileSync } from 'node:child_process'
import { basename } from 'node:path'
import type { Sandbox } from '../harness/sandbox'
import { commandLineOf, listProcesses } from '../world/processes'

interface Sighting {
  pid: number
  parent: number
  command: string
}

export interface Counted extends Sighting {
  /** `window`, `serve`, `rig`, or the peer whose tmux server it runs under. Null is a stray. */
  owner: string | null
  kind: string
}

/** How many of each `owner: kind` may run. */
export type Quota = Map<string, number>

export const TMUX_CLIENT = 'tmux client'

/** A client for commands and one for the stream, each with its lifeline. */
const CLIENTS_A_PEER = 2

/** Everything that runs in the sandbox, or that names it, as an orphan with no environment does. */
export function sight(sandbox: Sandbox): Sighting[] {
  const own = new Set(sandbox.pids())
  return commands().filter(({ pid, command }) => own.has(pid) || command.includes(sandbox.root))
}

/** `roots` gives the owner of each process that should be at the top of a tree. */
export function classify(seen: Sighting[], roots: Map<number, string>): Counted[] {
  const parents = new Map(seen.map(({ pid, parent }) => [pid, parent]))
  const ownerOf = (pid: number | undefined): string | null =>
    pid === undefined ? null : (roots.get(pid) ?? ownerOf(parents.get(pid)))
  return seen.map((one) => ({ ...one, owner: ownerOf(one.pid), kind: kindOf(one.command) }))
}

/** What a fleet at rest shows of its peers, and for a host what the design allows. */
export function quotaOf(atRest: Counted[], peers: number): Quota {
  const quota = tally(atRest.filter(({ owner }) => owner !== 'window' && owner !== 'serve'))
  for (const host of ['window', 'serve']) {
    for (const kind of [TMUX_CLIENT, 'lifeline'])
      quota.set(`${host}: ${kind}`, peers * CLIENTS_A_PEER)
  }
  // `muster serve` runs the engine as its child. The window's helpers are Chromium's to count.
  quota.set('serve: engine', 2).set('window: app', 1).set('window: renderer', 1)
  return quota.set('window: chromium', Number.POSITIVE_INFINITY)
}

/** What runs and should not. */
export function leftovers(running: Counted[], quota: Quota): string[] {
  const strays = running.filter(({ owner }) => owner === null)
  const excess = [...tally(running.filter(({ owner }) => owner !== null))].filter(
    ([kind, count]) => count > (quota.get(kind) ?? 0),
  )
  return [
    ...strays.map(({ pid, command }) => `${pid} belongs to nobody: ${command.slice(0, 160)}`),
    ...excess.map(
      ([kind, count]) => `${count} of "${kind}" run, and ${quota.get(kind) ?? 0} should`,
    ),
  ]
}

function tally(processes: Counted[]): Quota {
  const counts: Quota = new Map()
  for (const { owner, kind } of processes) {
    const key = `${owner}: ${kind}`
    counts.set(key, (counts.get(key) ?? 0) + 1)
  }
  return counts
}

function kindOf(command: string): string {
  const program = basename(command.split(' ', 1)[0] ?? '')
  if (command.includes(' -C attach ')) return program === 'sh' ? 'lifeline' : TMUX_CLIENT
  if (command.includes(' --type=renderer')) return 'renderer'
  if (command.includes(' --type=')) return 'chromium'
  if (/\/(serve\.js|cli\.js serve)\b/.test(command)) return 'engine'
  if (/^electron$/i.test(program)) return 'app'
  return command.includes(' app-server ') ? 'app-server' : program
}

function commands(): Sighting[] {
  if (process.platform === 'linux') {
    return listProcesses().flatMap(({ pid, parent }) => {
      const command = commandLineOf(pid).trim()
      return command ? [{ pid, parent, command }] : []
    })
  }
  const table = execFileSync('/bin/ps', ['-axww', '-o', 'pid=,ppid=,state=,command='], {
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
  })
  return Array.from(
    table.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm),
    ([, pid, parent, command = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      command,
    }),
  )
}
