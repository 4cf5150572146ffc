import type { PeerStatus } from '#shared/peer'
import type { PeerRecord } from '../fleet/record'
import { type Outcome, pauseEnd } from './outcome'
import { NO_VITALS } from './vitals'

/** What is stored of a peer that has no process. */
export type Standing = Pick<PeerRecord, 'status' | 'vitals'>

export function starting(detail: string | null): PeerStatus {
  return { state: 'starting', pid: null, activity: 'unknown', detail }
}

/** It stays so until something starts it. */
export function resting(status: PeerStatus): Standing {
  return { status, vitals: NO_VITALS }
}

/** In line for a start. An ephemeral peer's is always fresh, unless `fresh` says otherwise. */
export function inLine(record: PeerRecord, now: number, fresh?: boolean): Standing {
  const { config, vitals } = record
  const next = {
    dueAt: Math.min(vitals.dueAt ?? now, now),
    fresh: fresh ?? (vitals.fresh || config.presence === 'ephemeral'),
    deaths: vitals.deaths,
  }
  return { status: starting(null), vitals: { ...NO_VITALS, ...next } }
}

/** In line, but not before the pause that its deaths call for. */
export function inLineAfterPause(
  record: PeerRecord,
  now: number,
  reason = 'It has just died.',
): Standing {
  const dueAt = pauseEnd(record.vitals.deaths, now)
  const pause = Math.ceil((dueAt - now) / 1000)
  return {
    status: starting(pause > 0 ? `${reason} It starts again after ${pause} s.` : null),
    vitals: { ...inLine(record, now).vitals, dueAt },
  }
}

export const WAITS_FOR_ROOM = 'The disk is full. It starts once there is room.'
/** It asks again this often, which costs nothing while the disk is known to be full. */
const ROOM_RETRY_MS = 1000

export function inLineForRoom(record: PeerRecord, now: number): Standing {
  const vitals = { ...inLine(record, now).vitals, dueAt: now + ROOM_RETRY_MS }
  return { status: starting(WAITS_FOR_ROOM), vitals }
}

export function standingAfter(outcome: Outcome, record: PeerRecord, now: number): Standing {
  if (outcome.type === 'exited') return resting({ state: 'asleep' })
  if (outcome.type === 'failed') return resting({ state: 'failed', reason: outcome.reason })
  const { reason, deaths } = outcome
  // An ephemeral peer's session ends with its process, and its next message wakes it.
  if (record.config.presence === 'ephemeral')
    return { status: { state: 'asleep' }, vitals: { ...NO_VITALS, deaths } }
  return inLineAfterPause({ ...record, vitals: { ...record.vitals, deaths } }, now, reason)
}
