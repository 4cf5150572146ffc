import { adapterFor } from '#adapters/registry'
import type { Fleet } from './fleet'
import type { PeerRecord } from './record'

/** The router that runs the fleet's schedules. */
export function notifierOf(fleet: Pick<Fleet, 'all'>): PeerRecord | undefined {
  return fleet.all().find(({ config }) => adapterFor(config.runtime).runtime.router?.schedules)
}
