import { setTimeout as sleep } from 'node:timers/promises'
import { openBaseline } from '../baselines'
import { fleetOf, openFleet, peerName } from '../muster'
import { HISTORY } from '../programs'
import { interleave, median, type Scenario } from '../scenario'

const [FIRST, LAST] = ['line 0001', `line ${HISTORY.length}`]
/** For the work that follows a switch to end before the next sample begins. */
const REST_MS = 400

/** In the zoomed view, which holds all the history. Each peer is seen there for the first time. */
export const switching: Scenario = {
  names: ['switch'],
  async run(rig) {
    const muster = await openFleet(await rig.sandbox(), fleetOf(rig.peers, 'history'))
    await muster.click(`.tile[data-peer="${peerName(0)}"] [aria-label^="Zoom in"]`)
    await rig.settle()
    const look = { ...(await muster.lookOf(peerName(0))), scrollback: HISTORY.length }
    const floor = await openBaseline(await rig.sandbox(), ['echo'], look)
    await floor.untilShown(1)

    let next = rig.peers
    const times = await interleave(rig.small ? 1 : 21, {
      async muster() {
        const name = peerName(--next)
        await sleep(REST_MS)
        const { from, to } = await muster.switchTo(
          name,
          `.sidebar [data-peer="${name}"]`,
          FIRST,
          LAST,
        )
        return to - from
      },
      async floor() {
        await sleep(REST_MS)
        const { from, to } = await floor.write(peerName(0), HISTORY.join('\r\n'), LAST)
        return to - from
      },
    })
    const [ours, theirs] = [median(times.muster), median(times.floor)]
    return [
      { name: 'switch', unit: 'ms', against: 'floor', target: 3, muster: ours, baseline: theirs },
    ]
  },
}
