import type { Sandbox } from '../../harness/sandbox'
import { openBaseline } from '../baselines'
import { describeParts, memoryOf } from '../cost'
import { fleetOf, openFleet, openMuster, peerName } from '../muster'
import { overheadOf } from '../programs'
import { interleave, median, type Reading, type Rig, type Scenario } from '../scenario'
import { type BenchWindow, ON_SCREEN } from '../window'

interface Side {
  name: string
  sandbox: Sandbox
  terminals: number
  open(): Promise<BenchWindow>
}

let launches = 0

/** Milliseconds from the launch until every terminal on screen is painted and one echoes a key. */
export async function untilUsable(window: BenchWindow, terminals: number): Promise<number> {
  await window.untilShown(Math.min(terminals, ON_SCREEN))
  // Not the last launch's key, which is still on Muster's screen.
  const { to } = await window.echo(peerName(0), String(launches++ % 10))
  return to - window.launchedAt
}

async function startOf(rig: Rig, side: Side): Promise<number> {
  const window = await side.open()
  const ms = await untilUsable(window, side.terminals)
  rig.report(`${side.name}: usable after ${ms.toFixed(0)} ms`)
  // Whatever a launch puts off gets its turn, as it does in use.
  await rig.settle(1500)
  await window.close()
  return ms
}

/** Each app runs alone, or the two would share Electron's pages and each be charged half. */
async function memoryUnder(rig: Rig, side: Side): Promise<number> {
  const window = await side.open()
  await untilUsable(window, side.terminals)
  await rig.settle()
  const { megabytes, byKind } = memoryOf(overheadOf(side.sandbox))
  rig.report(`${side.name}: ${megabytes.toFixed(0)} MB (${describeParts(byKind)})`)
  await window.close()
  return megabytes
}

export const launch: Scenario = {
  names: ['memory', 'start'],
  async run(rig, wanted) {
    const [ours, theirs] = [await rig.sandbox(), await rig.sandbox()]
    const first = await openFleet(ours, fleetOf(rig.peers, 'echo'))
    const look = await first.lookOf(peerName(0))
    await first.close()
    const muster = {
      name: 'Muster',
      sandbox: ours,
      terminals: rig.peers,
      open: () => openMuster(ours),
    }
    const floor = {
      name: 'floor',
      sandbox: theirs,
      terminals: 1,
      open: () => openBaseline(theirs, ['echo'], look),
    }
    // The floor's first launch, too, fills caches and is not counted.
    if (!rig.small) await startOf(rig, floor)

    const compare = async (
      rounds: number,
      measure: typeof startOf,
    ): Promise<Pick<Reading, 'muster' | 'baseline' | 'against'>> => {
      const samples = await interleave(rig.small ? 1 : rounds, {
        muster: () => measure(rig, muster),
        floor: () => measure(rig, floor),
      })
      return { muster: median(samples.muster), baseline: median(samples.floor), against: 'floor' }
    }
    const readings: Reading[] = []
    if (wanted.has('start')) {
      readings.push({ name: 'start', unit: 'ms', target: 2, ...(await compare(7, startOf)) })
    }
    if (wanted.has('memory')) {
      readings.push({
        name: 'memory',
        unit: 'MB',
        target: 1.75,
        ...(await compare(3, memoryUnder)),
      })
    }
    return readings
  },
}
