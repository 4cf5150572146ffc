import { GitBranch } from 'lucide-react'
import type { PeerAction } from '../peers/actions'
import { zoomIn } from '../state/view'

export const changesAction: PeerAction = {
  label: 'See its changes',
  icon: GitBranch,
  holds: 'diff commit push merge pull request',
  section: 'open',
  single: true,
  applies: (peer) => peer.repository !== null,
  run: ([peer]) => peer && zoomIn(peer.id, 'changes'),
}
