import { Refusal } from '#shared/refusal'
import type { Fleet } from '../fleet/fleet'
import { thisHost } from '../prompt/host'
import type { Hub } from '../server/hub'
import { accepting, type Imported, readLaunchEnv, reviewOf } from './acceptance'
import { followLaunchEnvs } from './follow'
import { outcomeOf, planOf, survey } from './plan'

/** Returns the way to stop. */
export function serveIapeer(hub: Hub, fleet: Fleet, guestNames: () => string[]): () => void {
  const importedPeer = (id: string): Imported => {
    const { config, env, imported } = fleet.get(id)
    if (imported) return { config, env, imported }
    throw new Refusal('invalid', `${config.name} was not imported, so it reads no launch.env.`)
  }

  hub.handle('iapeer.plan', async ({ reveal = false }) =>
    planOf(survey((await thisHost()).globalDir, fleet.all(), guestNames()), reveal),
  )
  hub.handle('iapeer.import', async ({ revision, choices }) => {
    const now = survey((await thisHost()).globalDir, fleet.all(), guestNames())
    if (planOf(now, false).revision !== revision) {
      throw new Refusal(
        'conflict',
        'The plan has changed since it was shown, so nothing is imported. Look at it again.',
      )
    }
    return outcomeOf(now, choices).map(({ id, peer }) => {
      if (id) fleet.update(id, peer)
      return fleet.view(id ?? fleet.add({ ...peer, conversation: null }))
    })
  })

  hub.handle('launchEnv.review', ({ peer: id, reveal = false }) => {
    const peer = importedPeer(id)
    return reviewOf(peer, readLaunchEnv(peer.config), reveal)
  })
  hub.handle('launchEnv.accept', ({ peer: id, digest }) => {
    const peer = importedPeer(id)
    const file = readLaunchEnv(peer.config)
    const accepted = accepting(peer, file)
    if (file.digest !== digest) {
      throw new Refusal(
        'conflict',
        `${file.path} is not as it was shown, so it is not accepted. Review it again.`,
      )
    }
    fleet.update(id, accepted)
    return fleet.view(id)
  })
  return followLaunchEnvs(fleet)
}
