import { MIN_PANE } from '#shared/pane'
import { describeParts, memoryOf } from '../cost'
import { peerName } from '../muster'
import { interleave, type Scenario } from '../scenario'
import { prepareTurn, showsPrompt, startBare } from './claude'
import { Console } from './console'
import type { WatchedPane } from './watched-pane'

/** Claude, the engine and the page each collect their garbage within this of falling idle. */
const SETTLE_MS = 25_000

/** Leaves it as an idle agent mostly is: at its prompt, after a turn. Gives Claude's pid. */
async function afterOneTurn(pane: WatchedPane): Promise<number> {
  await pane.until(showsPrompt)
  const turn = await prepareTurn(pane)
  await turn.submit()
  await turn.ended()
  const pid = await pane.pid()
  await pane.leave()
  return pid
}

/**
 * What a fleet of idle peers adds to the empty window, for each peer, against one bare Claude. Both
 * fleets run at once, so that they are of one age and share the binary's pages alike.
 */
export const agentMemory: Scenario = {
  names: ['agent-memory'],
  async run(rig) {
    const count = rig.small ? 1 : rig.peers
    const app = await Console.open(rig)
    const { sandbox, cwd } = app
    await rig.settle(SETTLE_MS)
    const empty = memoryOf(sandbox.pids())

    let started = 0
    let size = MIN_PANE
    const bareServers: number[] = []
    const claudes = await interleave(count, {
      async muster() {
        const pane = app.watch(await app.start(peerName(started++)))
        size = await pane.size()
        return afterOneTurn(pane)
      },
      async bare() {
        const pane = startBare(sandbox, cwd, size)
        bareServers.push(await pane.serverPid())
        return afterOneTurn(pane)
      },
    })
    await rig.settle(SETTLE_MS)

    const running = sandbox.pids()
    const apart = [...claudes.muster, ...claudes.bare, ...bareServers]
    if (apart.some((pid) => !running.includes(pid))) throw new Error('An agent has ended.')
    const own = memoryOf(claudes.bare).megabytes
    const full = memoryOf(running.filter((pid) => !apart.includes(pid)))
    const growths = new Map([["Claude's growth", memoryOf(claudes.muster).megabytes - own]])
    for (const [kind, megabytes] of full.byKind) {
      growths.set(kind, megabytes - (empty.byKind.get(kind) ?? 0))
    }
    // A part that happens to shrink earns no credit.
    for (const [kind, megabytes] of growths) growths.set(kind, Math.max(0, megabytes) / count)
    rig.report(`MB for each of ${count} peers: ${describeParts(growths)}`)
    const muster = [...growths.values()].reduce((sum, part) => sum + part)
    const baseline = own / count
    return [
      { name: 'agent-memory', unit: 'MB', muster, baseline, against: 'bare Claude', target: 0.1 },
    ]
  },
}
