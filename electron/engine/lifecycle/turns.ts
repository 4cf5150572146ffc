import type { SessionEvent } from '#adapters/contract'
import type { Fleet } from '../fleet/fleet'
import type { Vitals } from './vitals'

export function onceReady(vitals: Vitals, now: number): Vitals {
  return { ...vitals, fresh: false, activeAt: now }
}

/** Only a turn moves `activeAt`. An activity that is merely reported again does not. */
export function afterEvent(vitals: Vitals, event: SessionEvent, now: number): Vitals {
  const reach = (turn: Vitals['turn']): Vitals => ({ ...vitals, turn, activeAt: now })
  switch (event.type) {
    case 'prompted':
    case 'received':
      return { ...reach(vitals.turn === 'working' ? 'working' : 'given'), prompted: true }
    case 'replied':
      return reach('over')
    case 'activity': {
      const { activity } = event
      if (activity === 'working') return vitals.turn === 'working' ? vitals : reach('working')
      const rests = activity === 'idle' || activity === 'limited'
      return rests && vitals.turn === 'working' ? reach('over') : vitals
    }
    default:
      return vitals
  }
}

/** What a session says while it starts is its past, and no turn. */
export function noteTurn(fleet: Fleet, peer: string, event: SessionEvent): void {
  const record = fleet.find(peer)
  if (record?.status.state !== 'live') return
  const vitals = afterEvent(record.vitals, event, Date.now())
  if (vitals !== record.vitals) fleet.update(peer, { vitals })
}
