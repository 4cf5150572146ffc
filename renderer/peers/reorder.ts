import { type DragEvent, type HTMLAttributes, useState } from 'react'
import type { Peer } from '#shared/peer'
import { engine } from '../bridge'
import { useFleet } from '../state/fleet'
import { toastError } from '../state/toasts'
import { inOwnersOrder, reordered } from './order'

const PEER_TYPE = 'application/x-muster-peer'

/** A drag's data cannot be read until the drop, but a target must know sooner whether to accept. */
let dragged = ''

function move(moved: string, target: string): void {
  const peers = reordered(useFleet.getState().peers, moved, target)
  if (peers) engine.call('peer.reorder', { peers }).catch(toastError)
}

export function stepTarget(peer: Peer, step: 1 | -1): Peer | undefined {
  const peers = inOwnersOrder(useFleet.getState().peers)
  const target = peers[peers.findIndex(({ id }) => id === peer.id) + step]
  return target?.pinned === peer.pinned ? target : undefined
}

export function stepOrder(peer: Peer, step: 1 | -1): void {
  const target = stepTarget(peer, step)
  if (target) move(peer.id, target.id)
}

export function dragHandle(peer: Peer): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart: (event) => {
      dragged = peer.id
      event.dataTransfer.setData(PEER_TYPE, peer.id)
      event.dataTransfer.effectAllowed = 'move'
    },
  }
}

type DropTarget = HTMLAttributes<HTMLElement> & { 'data-drop': 'before' | 'after' | undefined }

/** Handlers capture, so a terminal inside the target never takes a dragged peer for a file. */
export function useDropTarget(peer: Peer): DropTarget {
  const [side, setSide] = useState<DropTarget['data-drop']>()
  const claim = (event: DragEvent): string[] | null => {
    if (!event.dataTransfer.types.includes(PEER_TYPE)) return null
    event.stopPropagation()
    const order = reordered(useFleet.getState().peers, dragged, peer.id)
    if (order) event.preventDefault()
    return order
  }
  return {
    'data-drop': side,
    onDragOverCapture: (event) => {
      const order = claim(event)
      if (order) setSide(order.indexOf(dragged) < order.indexOf(peer.id) ? 'before' : 'after')
    },
    onDragLeave: () => setSide(undefined),
    onDropCapture: (event) => {
      setSide(undefined)
      if (claim(event)) move(dragged, peer.id)
    },
  }
}
