import { setTimeout as sleep } from 'node:timers/promises'
import type { Sandbox } from '../../harness/sandbox'
import { openBaseline } from '../baselines'
import { fleetOf, openFleet, openMuster, peerName, untilOnScreen, withEngine } from '../muster'
import { whileWriting } from '../programs'
import { MAIL_SEARCH, seedMail } from '../scale/seed'
import { interleave, median, percentile, type Reading, type Rig, type Scenario } from '../scenario'
import type { BenchWindow } from '../window'

const TYPED_IN = peerName(0)
const FLOODING = peerName(1)
/** Until a flood has filled every buffer on its way, and until they have drained. */
const FLOOD_SETTLES_MS = 1000

interface Typing {
  rig: Rig
  sandbox: Sandbox
  muster: BenchWindow
  floor: BenchWindow
}

/** At a fast typist's pace, and unevenly, so that the keys do not fall in step with the frames. */
export async function type(
  window: BenchWindow,
  keys: number,
  terminal = TYPED_IN,
): Promise<number[]> {
  const times: number[] = []
  while (times.length < keys) {
    await sleep(30 + Math.random() * 50)
    const { from, to } = await window.echo(terminal)
    times.push(to - from)
  }
  return times
}

/** `disturb` runs around Muster's keys alone: the floor always has the machine to itself. */
async function compare(
  { rig, muster, floor }: Typing,
  rounds: number,
  disturb: (typing: () => Promise<number[]>) => Promise<number[]>,
): Promise<(name: string, share: number, target: number) => Reading> {
  const keys = rig.small ? 3 : 25
  const times = await interleave(rig.small ? 1 : rounds, {
    muster: () => disturb(() => type(muster, keys)),
    floor: () => type(floor, keys),
  })
  return (name, share, target) => ({
    name,
    target,
    unit: 'ms',
    against: 'floor',
    muster: percentile(times.muster.flat(), share),
    baseline: percentile(times.floor.flat(), share),
  })
}

async function whenIdle(typing: Typing): Promise<Reading[]> {
  const reading = await compare(typing, 16, (keys) => keys())
  return [reading('echo-p50', 0.5, 1.25), reading('echo-p99', 0.99, 2)]
}

async function besideFlood(typing: Typing): Promise<Reading> {
  const { rig, sandbox, muster, floor } = typing
  const floorBeside: number[] = []
  const reading = await compare(typing, 4, async (keys) => {
    const times = await whileWriting(sandbox, 'flood', async () => {
      const rate = await muster.paintRate([FLOODING], FLOOD_SETTLES_MS)
      rig.report(`the flooded tile is drawn ${rate.toFixed(0)} times a second`)
      floorBeside.push(...(await type(floor, rig.small ? 1 : 15)))
      return keys()
    })
    await sleep(FLOOD_SETTLES_MS)
    return times
  })
  // It tells what the flood's hold on the cores costs any app.
  rig.report(`beside the same flood, the floor takes ${median(floorBeside).toFixed(1)} ms`)
  return reading('echo-flood', 0.5, 2)
}

/** One search follows another for as long as keys are typed. */
async function duringSearch({ rig, sandbox, muster: before, floor }: Typing): Promise<Reading> {
  await before.close()
  await seedMail(sandbox, rig.small ? 100 : 100_000)
  const muster = await openMuster(sandbox)
  await untilOnScreen(muster, rig.peers)
  await rig.settle()
  const reading = await withEngine(sandbox, (engine) =>
    compare({ rig, sandbox, muster, floor }, 4, async (keys) => {
      let typing = true
      const search = async (): Promise<void> => {
        const began = performance.now()
        let searches = 0
        for (; typing; searches++) {
          const found = await engine.call(MAIL_SEARCH.name, MAIL_SEARCH.params)
          if (found.messages.length === 0) throw new Error('The search found nothing.')
        }
        rig.report(`a search takes ${((performance.now() - began) / searches).toFixed(0)} ms`)
      }
      const typed = keys().finally(() => {
        typing = false
      })
      return (await Promise.all([typed, search()]))[0]
    }),
  )
  return reading('echo-search', 0.5, 2)
}

export const echo: Scenario = {
  names: ['echo-p50', 'echo-p99', 'echo-flood', 'echo-search'],
  async run(rig, wanted) {
    const sandbox = await rig.sandbox()
    const muster = await openFleet(sandbox, fleetOf(rig.peers, 'echo').with(1, 'flood'))
    const floor = await openBaseline(await rig.sandbox(), ['echo'], await muster.lookOf(TYPED_IN))
    await floor.untilShown(1)
    await rig.settle()
    const typing = { rig, sandbox, muster, floor }
    const readings: Reading[] = []
    if (wanted.has('echo-p50') || wanted.has('echo-p99')) readings.push(...(await whenIdle(typing)))
    if (wanted.has('echo-flood')) readings.push(await besideFlood(typing))
    if (wanted.has('echo-search')) readings.push(await duringSearch(typing))
    return readings
  },
}
