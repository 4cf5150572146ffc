import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from '../harness/sandbox'
import type { Member } from './fault'
import type { Rig } from './rig'

export const EVERY_RUNTIME = ['claude', 'codex', 'opencode']

const AGENT_NAMES = ['ada', 'bob', 'cyd', 'dot', 'eve']
const PRINTER_NAMES = ['tick', 'tock']

/**
 * `print` is twenty lines a second. `burst` first prints 400 KB, which is more than all the buffers
 * between a program and an engine hold. `rest` prints nothing, so that screens can be compared.
 */
type Order = 'print' | 'burst' | 'rest'

/** It confirms each order on its screen. Only builtins run, so it is one process. */
const PRINTER = String.raw`stty -echo
while :; do
  read -r order round <"$0"
  if [ "$order $round" != "$last" ]; then
    if [ "$order" = burst ]; then for ((i = 0; i < 1000; i++)); do printf '\e[3%dm%0400d\r\e[0m' $((i % 8)) $i; done; fi
    printf '\nobeyed %s %s\n' "$order" "$round"
    last="$order $round"
    count=0
  fi
  [ "$order" = rest ] || printf '\e[1;3%dm%d\e[0m 進捗 é after %s\n' $((count % 8)) $((count += 1)) "$last"
  read -r -t 0.05 _ || [ $? -gt 128 ] || sleep 0.05
done`

export const isPrinter = ({ runtime }: Member): boolean => runtime === 'command'

export const folderOf = (sandbox: Sandbox, { name }: Member): string =>
  join(sandbox.root, 'work', name)

const ordersFile = (sandbox: Sandbox): string => join(sandbox.root, 'orders')

/** Gives what every printer's screen shows once it has obeyed. */
export function orderPrinters(sandbox: Sandbox, order: Order, round: number): string {
  const file = ordersFile(sandbox)
  writeFileSync(`${file}.new`, `${order} ${round}\n`)
  renameSync(`${file}.new`, file)
  return `${order} ${round}`
}

/** Starts a gated agent of each of these runtimes, and the printers. */
export async function startCast(rig: Rig, runtimes: string[]): Promise<Member[]> {
  const { sandbox } = rig
  orderPrinters(sandbox, 'rest', 0)
  // Agents here write to each other faster than any that the owner should leave alone.
  await rig.call('settings.update', { pingPongLimit: 10_000 })
  const trust = { folder: true, mcp: false, imports: false }
  const peers: Member[] = []
  for (const [index, runtime] of runtimes.entries()) {
    const name = AGENT_NAMES[index] ?? `agent-${index}`
    peers.push(await rig.call('peer.add', { name, runtime, cwd: sandbox.repo(name), trust }))
  }
  for (const name of PRINTER_NAMES) {
    const args = ['bash', '--noprofile', '--norc', '-c', PRINTER, ordersFile(sandbox)]
    const printer = { name, runtime: 'command', cwd: sandbox.home, args }
    peers.push(await rig.call('peer.add', { ...printer, presence: 'always-on' }))
  }
  await Promise.all(peers.map(({ id }) => rig.call('peer.start', { peer: id })))
  return peers.map(({ id, name, runtime }) => ({ id, name, runtime }))
}
