import { kindOf } from '#adapters/registry'
import type { Peer } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { Fleet } from '../fleet/fleet'
import type { PostOffice } from '../mail/post-office'
import type { Hub } from '../server/hub'
import type { Disk } from '../store/disk'
import type { Lifecycle } from './lifecycle'
import type { Runs } from './runs'

interface Parts {
  fleet: Fleet
  runs: Runs
  lifecycle: Lifecycle
  post: PostOffice
  disk: Disk
}

export function serveLifecycle(hub: Hub, parts: Parts): void {
  const { fleet, runs, lifecycle, post, disk } = parts
  const after = async (peer: string, work: Promise<void>): Promise<Peer> => {
    await work
    return fleet.view(peer)
  }

  /** A full disk does not keep a peer from ending, since that may be the one that fills it. */
  const end = async (peer: string, state: 'asleep' | 'stopped'): Promise<Peer> => {
    const ended = await after(peer, lifecycle.end(peer, state))
    disk.require(`${ended.name} is ${state}, but that is stored only once there is room.`)
    return ended
  }

  hub.handle('peer.start', async ({ peer, fresh, task }) => {
    // Stored first, so that a boot dialog or a failed start does not lose it.
    const message = task === undefined ? null : post.storeTask(peer, task)
    await lifecycle.start(peer, fresh)
    if (message) await post.delivered(message.id)
    return fleet.view(peer)
  })
  hub.handle('peer.restart', ({ peer, fresh }) => after(peer, lifecycle.restart(peer, fresh)))
  hub.handle('peer.sleep', ({ peer }) => end(peer, 'asleep'))
  hub.handle('peer.stop', ({ peer }) => end(peer, 'stopped'))
  hub.handle('engine.windDown', () => lifecycle.windDown())
  hub.handle('peer.remove', ({ peer }) => lifecycle.remove(peer))

  hub.handle('peer.control', async ({ peer, control }) => {
    const record = fleet.get(peer)
    const { name, runtime } = record.config
    if (kindOf(record.config) === 'router')
      throw new Refusal(
        'invalid',
        `${name} cannot ${control}: a router has no turns or conversation.`,
      )
    const act = runs.require(record).session.controls[control]
    if (!act)
      throw new Refusal(
        'invalid',
        `${name} cannot ${control}: a ${runtime} peer has no such control.`,
      )
    if (record.status.state !== 'live')
      throw new Refusal('conflict', `${name} is still starting. Try again once it is ready.`)
    await act()
  })
}
