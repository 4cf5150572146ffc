import type { Limit } from '#shared/limit'
import type { Heading } from '#shared/message'
import { MUSTER, type PeerConfig, type PeerStatus } from '#shared/peer'
import type { Vitals } from './vitals'

export const BEDTIMES = {
  /** A turn that has ended may still be written to the runtime's record, or be followed by another. */
  afterTurnMs: 1000,
  /** A prompt on which no work has been seen by now was answered unseen, or will not be. */
  afterPromptMs: 15_000,
  /** The owner who has just typed in a pane is still there. */
  afterTypingMs: 30_000,
  /** It is continued when its limit is reset, and should be there for that. */
  afterResetMs: 60_000,
}

/** All that is known of a running agent without asking its pane. */
export interface Wakeful extends Pick<PeerConfig, 'presence'> {
  status: PeerStatus
  vitals: Vitals
  limit: Limit | null
  /** Its runtime will try the turn again by itself. */
  retrying: boolean
  mail: 'none' | 'waiting' | 'underway'
  zoomed: boolean
  lastTypedAt: number
}

export interface Bedtime {
  at: number
  cause: 'idle' | 'done'
}

/** Muster's own mail carries on the task of this launch, so it cannot wait for the next. */
export function mailStanding(waiting: Heading[]): Wakeful['mail'] {
  const underway = waiting.some(
    ({ status, sender }) => status === 'delivering' || sender === MUSTER,
  )
  return underway ? 'underway' : waiting.length > 0 ? 'waiting' : 'none'
}

/** When it is to sleep if nothing changes. Null if it takes a change for it to sleep at all. */
export function bedtime(peer: Wakeful, sleepAfterMinutes: number): Bedtime | null {
  const { presence, status, vitals, limit, mail } = peer
  if (presence === 'always-on' || status.state !== 'live' || peer.retrying) return null
  if (status.activity !== 'idle' && status.activity !== 'limited') return null
  const done = presence === 'ephemeral' && vitals.prompted
  // An ephemeral peer's next message waits for this very sleep, which a mere look must not hold up.
  const makesWay = done && mail === 'waiting'
  if (!makesWay && (mail !== 'none' || peer.zoomed)) return null
  if (!done && sleepAfterMinutes === 0) return null

  const settling = vitals.turn === 'over' ? BEDTIMES.afterTurnMs : BEDTIMES.afterPromptMs
  const idleMs = Math.max(done ? 0 : sleepAfterMinutes * 60_000, settling)
  const at = Math.max(
    vitals.activeAt + idleMs,
    peer.lastTypedAt + Math.min(BEDTIMES.afterTypingMs, done ? Infinity : idleMs),
    limit?.resetsAt ? limit.resetsAt + BEDTIMES.afterResetMs : 0,
  )
  return { at, cause: done ? 'done' : 'idle' }
}
