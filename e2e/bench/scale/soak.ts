import { describeParts, memoryOf } from '../cost'
import { openMuster, untilOnScreen } from '../muster'
import { median, type Scenario } from '../scenario'
import { untilHolds } from './stopwatch'
import { DISK_MB_PER_PEER, Streams, steadily } from './streams'

const SAMPLES = 120
/** The allowance for the collector's sawtooth. */
const NOISE = 1.03
/** Writes to a file for each write of a program. */
const BATCHED = 0.5

/** Thirty peers stream for ten minutes, with nine on screen. */
export const soak: Scenario = {
  names: ['soak-memory', 'soak-disk', 'soak-recording-writes', 'soak-log-writes'],
  async run(rig) {
    const [peers, seconds] = rig.small ? [3, 2] : [30, 600]
    const sandbox = await rig.sandbox()
    const window = await openMuster(sandbox)
    const streams = await Streams.start(sandbox, peers)
    await untilOnScreen(window, peers)
    await rig.settle()

    const memory: number[] = []
    let disk = 0
    const sample = (): void => {
      const { megabytes, byKind } = memoryOf(streams.overhead())
      disk = Math.max(disk, streams.diskMegabytes())
      if (memory.push(megabytes) % (SAMPLES / 10) !== 1) return
      const parts = describeParts(byKind)
      rig.report(`${megabytes.toFixed(0)} MB (${parts}), and at most ${disk.toFixed(0)} MB on disk`)
    }
    const round = steadily(seconds)
    const sampler = setInterval(sample, rig.small ? 200 : (seconds * 1000) / SAMPLES)
    const writes = await streams.run(round).finally(() => clearInterval(sampler))
    // A page that had stopped drawing would level off too.
    await untilHolds(window, `document.body.textContent.includes('${streams.lastLine}')`)

    const fifth = (which: number): number =>
      median(memory.slice((memory.length * (which - 1)) / 5, (memory.length * which) / 5 + 1))
    const batching = { unit: 'writes', against: "the programs'", target: BATCHED }
    const baseline = round.writes * peers
    return [
      {
        name: 'soak-memory',
        unit: 'MB',
        against: 'minutes 4 to 6',
        target: NOISE,
        muster: fifth(5),
        baseline: fifth(3),
      },
      {
        name: 'soak-disk',
        unit: 'MB',
        against: 'the caps',
        target: 1,
        muster: disk,
        baseline: DISK_MB_PER_PEER * peers,
      },
      { ...batching, baseline, name: 'soak-recording-writes', muster: writes.recordings },
      { ...batching, baseline, name: 'soak-log-writes', muster: writes.paneLogs },
    ]
  },
}
