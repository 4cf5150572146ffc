import type { Sandbox } from '../../harness/sandbox'
import { openBaseline, Poller } from '../baselines'
import { type CpuCost, cpuOver, describeParts } from '../cost'
import { fleetOf, openFleet, peerName, untilOnScreen } from '../muster'
import { overheadOf, whileWriting } from '../programs'
import { interleave, type Rig, type Scenario } from '../scenario'
import type { BenchWindow } from '../window'

const rounds = (rig: Rig): number => (rig.small ? 1 : 3)

/** The mean, since a median would hide work that comes now and then. */
function meanOf(costs: CpuCost[]): number {
  return costs.reduce((sum, { percent }) => sum + percent, 0) / costs.length
}

async function cpuOf(rig: Rig, side: string, sandbox: Sandbox, ms: number): Promise<CpuCost> {
  const cost = await cpuOver(rig.small ? 1000 : ms, () => overheadOf(sandbox))
  rig.report(`${side}: ${cost.percent.toFixed(1)}% of a core (${describeParts(cost.byKind)})`)
  return cost
}

export const idleCpu: Scenario = {
  names: ['idle-cpu', 'idle-spawns'],
  async run(rig) {
    const kinds = fleetOf(rig.peers, 'echo')
    const [ours, theirs] = [await rig.sandbox(), await rig.sandbox()]
    const window = await openFleet(ours, kinds)
    const poller = await Poller.create(theirs, kinds, await window.lookOf(peerName(0)))
    await rig.settle()
    const costs = await interleave(rounds(rig), {
      muster: () => cpuOf(rig, 'Muster', ours, 10_000),
      poller: () => poller.whilePolling(() => cpuOf(rig, 'poller', theirs, 5000)),
    })
    const spawning = (side: CpuCost[]): number => side.filter(({ spawned }) => spawned > 0).length
    return [
      {
        name: 'idle-cpu',
        unit: '% core',
        against: 'poller',
        target: 0.05,
        muster: meanOf(costs.muster),
        baseline: meanOf(costs.poller),
      },
      {
        name: 'idle-spawns',
        unit: 'rounds',
        against: 'poller',
        target: 0,
        muster: spawning(costs.muster),
        baseline: spawning(costs.poller),
      },
    ]
  },
}

export const busyCpu: Scenario = {
  names: ['busy-cpu'],
  async run(rig) {
    const kinds = fleetOf(rig.peers, 'spinner')
    const [ours, theirs] = [await rig.sandbox(), await rig.sandbox()]
    const muster = await openFleet(ours, kinds)
    const naive = await openBaseline(theirs, kinds, await muster.lookOf(peerName(0)))
    await untilOnScreen(naive, rig.peers)
    await rig.settle()
    const spin = (side: string, sandbox: Sandbox, window: BenchWindow) => (): Promise<CpuCost> =>
      whileWriting(sandbox, 'spinner', async () => {
        // It also warms up. A side that drew less often would be saving by showing less.
        const shown = await window.inView()
        const rate = await window.paintRate(shown, rig.small ? 500 : 2000)
        rig.report(
          `${side}: ${shown.length} on screen, each drawn ${rate.toFixed(1)} times a second`,
        )
        return cpuOf(rig, side, sandbox, 8000)
      })
    const costs = await interleave(rounds(rig), {
      muster: spin('Muster', ours, muster),
      naive: spin('naive', theirs, naive),
    })
    return [
      {
        name: 'busy-cpu',
        unit: '% core',
        against: 'naive',
        target: 0.5,
        muster: meanOf(costs.muster),
        baseline: meanOf(costs.naive),
      },
    ]
  },
}
