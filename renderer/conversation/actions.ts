import { MessagesSquare } from 'lucide-react'
import type { PeerSession } from '#shared/history'
import { isMidTurn, isRunning, type Peer } from '#shared/peer'
import { momentOf } from '../controls/times'
import type { PeerAction } from '../peers/actions'
import { openDialog } from '../state/view'
import { showConversation } from './store'

export const conversationAction: PeerAction = {
  label: 'Read the conversation',
  icon: MessagesSquare,
  section: 'open',
  single: true,
  applies: (_peer, runtime) => runtime?.kind === 'agent',
  run: ([peer]) => peer && showConversation(peer.id),
}

/** Asks first if the session that runs now would end. */
export function confirmResume(peer: Peer, session: PeerSession, proceed: () => void): void {
  // Another runtime's session is refused, so nothing would end.
  if (!isRunning(peer.status) || session.runtime !== peer.runtime) {
    proceed()
    return
  }
  const loss = isMidTurn(peer.status) ? 'ends, and its turn in progress is cut short' : 'ends'
  openDialog({
    type: 'confirm',
    title: `Resume an earlier session of ${peer.name}?`,
    consequence: `${peer.name} restarts in the session of ${momentOf(session.startedAt)}.\nThe one that runs now ${loss}. It stays in the list, and can be resumed too.`,
    verb: 'Resume',
    proceed,
  })
}
