import { ScanSearch } from 'lucide-react'
import type { Client } from '#shared/protocol/client'
import type { PeerAction } from '../peers/actions'
import { toast } from '../state/toasts'
import { openDialog, useView } from '../state/view'

export const reviewAction: PeerAction = {
  label: 'Review…',
  icon: ScanSearch,
  section: 'session',
  single: true,
  applies: (peer) => peer.repository !== null,
  run: ([peer]) => peer && openDialog({ type: 'review', peer }),
}

/** Tells of a review that ends out of sight, unless the peer has been sent it and all is well. */
export function announceReviews(client: Client): void {
  client.on('review.changed', ({ id, peer, peerName, verdict, sentAt }) => {
    const { dialog } = useView.getState()
    if (!verdict || (dialog?.type === 'review' && dialog.peer.id === peer)) return
    if (sentAt !== null && verdict === 'ACHIEVED') return
    const text = `The review of ${peerName} is ${verdict}. Read it under Review… in its menu.`
    toast(verdict === 'FAILED' ? 'error' : 'notice', text, id)
  })
}
