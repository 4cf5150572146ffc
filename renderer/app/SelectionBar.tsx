import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from '../controls/Button'
import { offersFor, type PeerAction, peerActions } from '../peers/actions'
import { PeerMenuButton } from '../peers/PeerMenu'
import { useFleet } from '../state/fleet'
import { select, useView } from '../state/view'

/** The rest are in the menu. */
const COMMON: PeerAction[] = [
  peerActions.start,
  peerActions.reload,
  peerActions.sleep,
  peerActions.stop,
]

export function SelectionBar(): ReactNode {
  const selection = useView((view) => view.selection)
  const peers = useFleet((fleet) => fleet.peers).filter(({ id }) => selection.includes(id))
  if (peers.length === 0) return null
  return (
    <div className="selection-bar" role="toolbar" aria-label="Selection">
      <strong>{peers.length} selected</strong>
      {offersFor(peers)
        .filter(({ action }) => COMMON.includes(action))
        .map(({ action, peers }) => (
          <Button
            key={action.label}
            tone="ghost"
            icon={action.icon}
            onClick={() => action.run(peers)}
          >
            {action.label}
          </Button>
        ))}
      <PeerMenuButton peers={peers} />
      <IconButton icon={X} label="Clear the selection" onClick={() => select([])} />
    </div>
  )
}
