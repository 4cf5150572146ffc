import { once } from 'node:events'
import { isAgent } from '#adapters/registry'
import { Refusal } from '#shared/refusal'
import type { Fleet } from '../fleet/fleet'
import { WAITS_FOR_ROOM } from './standing'

/** Returns when a starting peer takes input. Throws once it will not without the owner. */
export async function untilReady(fleet: Fleet, peer: string): Promise<void> {
  for (;;) {
    const record = fleet.get(peer)
    const { status } = record
    const { name } = record.config
    if (status.state === 'live') return
    // A program may well be done in an instant.
    if (status.state === 'asleep' && !isAgent(record.config)) return
    if (status.state === 'failed')
      throw new Refusal('failed', `${name} did not start: ${status.reason}`)
    if (status.state !== 'starting')
      throw new Refusal('failed', `${name} was ended while it started.`)
    if (status.detail === WAITS_FOR_ROOM)
      throw new Refusal('failed', `${name} has not started yet. ${WAITS_FOR_ROOM}`)
    if (status.activity === 'needs-you') {
      throw new Refusal(
        'needs-you',
        `${name} waits at "${status.detail}". Answer it in the window, or run: muster approvals, or muster attach ${name}`,
      )
    }
    await once(fleet, 'changed')
  }
}
