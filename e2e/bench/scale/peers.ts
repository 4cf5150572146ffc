import { cpuOver, describeParts, memoryOf } from '../cost'
import { untilUsable } from '../fleet/launch'
import { fleetOf, openFleet, openMuster } from '../muster'
import { overheadOf, whileWriting } from '../programs'
import { median, type Reading, type Rig, type Scenario } from '../scenario'
import { describePoints, eachOf, linearly, type Three } from './growth'

/**
 * The line is drawn out to nearly five times its length, and its noise with it: `target` allows for
 * that. A cost for each pair of peers would be 3.5 times what is predicted. Below `least`, a
 * prediction rests on a few of the kernel's ticks, and `least` takes its place.
 */
const MEASURES = {
  'peers-memory': { unit: 'MB', target: 1.1, least: 0 },
  'peers-idle-cpu': { unit: '% core', target: 1.25, least: 0.5 },
  'peers-busy-cpu': { unit: '% core', target: 1.25, least: 0.5 },
  'peers-start': { unit: 'ms', target: 1.25, least: 0 },
}
type Name = keyof typeof MEASURES
const NAMES = Object.keys(MEASURES) as Name[]

const LAUNCHES = 3
const SETTLE_MS = 6000
const CPU_MS = 6000

/** Each fleet runs alone, and is ended before the next begins. */
async function costsAt(rig: Rig, size: number): Promise<Record<Name, number>> {
  const sandbox = await rig.sandbox()
  const counted = (): number[] => overheadOf(sandbox)
  const cpu = async (state: string): Promise<number> => {
    const { percent, byKind } = await cpuOver(rig.small ? 200 : CPU_MS, counted)
    rig.report(`${size} ${state}: ${percent.toFixed(1)}% of a core (${describeParts(byKind)})`)
    return percent
  }

  // The first is there to be typed in.
  let window = await openFleet(sandbox, fleetOf(size, 'spinner').with(0, 'echo'))
  const starts: number[] = []
  while (starts.length < (rig.small ? 1 : LAUNCHES)) {
    await rig.settle(1000)
    await window.close()
    window = await openMuster(sandbox)
    starts.push(await untilUsable(window, size))
  }
  await rig.settle(SETTLE_MS)
  const idle = await cpu('idle')
  const { megabytes, byKind } = memoryOf(counted())
  rig.report(`${size} idle: ${megabytes.toFixed(0)} MB (${describeParts(byKind)})`)
  const busy = await whileWriting(sandbox, 'spinner', async () => {
    // A machine that cannot keep up shows it here, and then the CPU understates the cost.
    const rate = await window.paintRate(await window.inView(), rig.small ? 200 : 2000)
    rig.report(`${size} busy: each tile on screen is drawn ${rate.toFixed(1)} times a second`)
    return cpu('busy')
  })
  await window.close()
  await sandbox.destroy()
  return {
    'peers-memory': megabytes,
    'peers-start': median(starts),
    'peers-idle-cpu': idle,
    'peers-busy-cpu': busy,
  }
}

/** What 200 peers cost, against the line through 10 and 50. */
export const peers: Scenario = {
  names: NAMES,
  async run(rig) {
    const sizes: Three<number> = rig.small ? [1, 2, 3] : [10, 50, 200]
    const fleets = await eachOf(sizes, async (size) => ({ size, costs: await costsAt(rig, size) }))
    return NAMES.map((name): Reading => {
      const { unit, target, least } = MEASURES[name]
      const point = (index: 0 | 1 | 2) => ({ size: sizes[index], cost: fleets[index].costs[name] })
      const [small, middle, large] = [point(0), point(1), point(2)]
      rig.report(`${name}: ${describePoints([small, middle, large], unit)}`)
      const baseline = Math.max(linearly(small, middle, large.size), least)
      return { name, unit, target, baseline, muster: large.cost, against: 'linear growth' }
    })
  },
}
