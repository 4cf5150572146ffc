import type { Exit, Peer } from '#shared/peer'
import type { Runtime } from '#shared/runtime'
import { countOf } from '#shared/wording'

/** State and activity as the one word that a view shows, most urgent first. */
export const STANDINGS = [
  'needs-you',
  'failed',
  'done',
  'limited',
  'working',
  'starting',
  'running',
  'unknown',
  'idle',
  'asleep',
  'stopped',
  'offline',
] as const
export type Standing = (typeof STANDINGS)[number]

export function standingOf(peer: Peer, kind: Runtime['kind'] | undefined, asks: boolean): Standing {
  const { status } = peer
  if (peer.stale) return 'offline'
  if (asks) return 'needs-you'
  if (status.state !== 'starting' && status.state !== 'live') return status.state
  if (status.activity === 'needs-you') return 'needs-you'
  if (status.state === 'starting') return 'starting'
  if (status.activity === 'idle' && peer.unread > 0) return 'done'
  // A program or a router has no turns, so "unknown" would suggest a fault where there is none.
  if (status.activity === 'unknown' && (kind === 'program' || kind === 'router')) return 'running'
  return status.activity
}

/** Whether the owner expects it to end at any moment, and so counts its seconds. */
export function isPassing(standing: Standing): boolean {
  return standing === 'needs-you' || standing === 'working' || standing === 'starting'
}

export function standingLabel(standing: Standing): string {
  return standing === 'needs-you' ? 'needs you' : standing
}

export function describeExit({ status, signal }: Exit): string {
  if (signal !== null) return `was ended by ${signal}`
  return status === null ? 'ended with its tmux server' : `exited with status ${status}`
}

export function describeMail({ waiting, reason }: Peer['mail']): string {
  return `${countOf(waiting, 'message')} waiting${reason ? `: ${reason}` : ''}`
}
