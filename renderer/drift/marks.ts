import { isRunning, type Peer } from '#shared/peer'

export type Mark = 'problem' | 'waiting' | 'older'

export const MARK_WORDS: Record<Mark, string> = {
  problem: 'prompt problem',
  waiting: 'reload waits',
  older: 'older prompt',
}

export function isDrifted({ status, prompt }: Peer): boolean {
  return isRunning(status) && prompt.drifted
}

export function awaitsReload({ status, reloadWaitsFor }: Peer): boolean {
  return isRunning(status) && reloadWaitsFor !== null
}

export function needsReload(peer: Peer): boolean {
  return isDrifted(peer) && !awaitsReload(peer)
}

/** Those that the drift dialog has something to say about. */
export function isAffected(peer: Peer): boolean {
  return isDrifted(peer) || awaitsReload(peer)
}

/** A peer bears one mark at most. A problem comes first, since it would make a reload fail. */
export function markOf(peer: Peer): Mark | null {
  if (peer.prompt.problem !== null) return 'problem'
  if (awaitsReload(peer)) return 'waiting'
  return isDrifted(peer) ? 'older' : null
}

export function describeWait({ reloadWaitsFor }: Peer): string {
  return `The reload waits for ${reloadWaitsFor}.`
}
