import { kindOf } from '#adapters/registry'
import { activityOf, type Peer } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { Inbox } from '../approvals/inbox'
import type { PeerRecord } from '../fleet/record'
import { type Caller, may } from '../server/hub'

// Who may type into a pane, on this machine or on a host.

/** A router reads no keys, and Ctrl+C would end it, which no power grants. */
export function wouldDisturbRouter(
  caller: Caller,
  peer: Pick<Peer, 'runtime'> | undefined,
): boolean {
  return caller.role !== 'owner' && !!peer && kindOf(peer) === 'router'
}

export function refusePasteToRouter(caller: Caller, peer: Pick<Peer, 'runtime'> | undefined): void {
  if (wouldDisturbRouter(caller, peer))
    throw new Refusal('forbidden', "Only the owner types into a router's pane.")
}

type Typed = Pick<PeerRecord, 'id' | 'status'> | undefined

/** A key in a dialog is an answer to it. */
export function wouldDecide(caller: Caller, peer: Typed, inbox: Inbox): boolean {
  if (may(caller, 'approve') || !peer) return false
  return (
    activityOf(peer.status) === 'needs-you' ||
    inbox.pending().some((approval) => approval.peer === peer.id)
  )
}

export function refuseAnswerByKeys(caller: Caller, peer: Typed, inbox: Inbox): void {
  if (wouldDecide(caller, peer, inbox))
    throw new Refusal('forbidden', 'It waits for an answer, which takes the power to approve.')
}
