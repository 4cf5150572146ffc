import { existsSync } from 'node:fs'
import type { Fleet } from '../fleet/fleet'
import { notifierOf } from '../fleet/notifier'
import type { PeerRecord } from '../fleet/record'
import type { Home } from '../home'

/** The tools that only some agents have a use for. The rest are spared their tokens. */
export interface Offered {
  /** It fills a seat on the Desk. */
  seated: boolean
  /** The fleet has a notifier. */
  schedules: boolean
  /** This machine has been given a credential for a relay. */
  jobs: boolean
}

export function offeredTo({ seat }: PeerRecord, fleet: Fleet, home: Home): Offered {
  const jobs = existsSync(home.relayFile('credential.json'))
  return { seated: seat !== null, schedules: notifierOf(fleet) !== undefined, jobs }
}
