import type { Peer } from '#shared/peer'
import { type Caller, may } from '../server/hub'

/** A peer's arguments, hooks and options are for the owner's eyes. */
const SET_UP = { args: [], items: [], envNames: [], ownSettings: null, binary: null, options: {} }
const WORK = { overlaps: [], task: null, lastMessage: null }

export function peerAsSeenBy(caller: Caller, peer: Peer): Peer {
  const itself = (caller.role === 'peer' || caller.role === 'router') && caller.peer === peer.id
  if (caller.role === 'owner' || itself) return peer
  return { ...peer, ...SET_UP, ...(may(caller, 'view') ? {} : WORK) }
}
