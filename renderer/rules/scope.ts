import type { Peer } from '#shared/peer'
import type { RuleScope } from '#shared/rule'

interface ScopeAccount {
  words: string
  /** Why the rule decides nothing now, if that is so. */
  lapse: string | null
}

export function describeScope(
  scope: RuleScope,
  peers: Pick<Peer, 'id' | 'name' | 'sessionId'>[],
): ScopeAccount {
  if (scope.type === 'fleet') return { words: 'the fleet', lapse: null }
  const peer = peers.find(({ id }) => id === scope.peer)
  if (!peer) return { words: 'a peer', lapse: 'peer removed' }
  if (scope.type === 'peer') return { words: peer.name, lapse: null }
  const over = peer.sessionId !== scope.session
  return { words: `one session of ${peer.name}`, lapse: over ? 'session over' : null }
}
