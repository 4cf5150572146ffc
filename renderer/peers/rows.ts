import type { KeyboardEvent, MouseEvent } from 'react'
import type { Peer } from '#shared/peer'
import { useLayout } from '../state/layout'
import { goTo, makeCurrent, select, targetsOf, toggleSelected, useView } from '../state/view'
import { peerActions } from './actions'
import { span } from './order'
import { stepOrder } from './reorder'

// The sidebar and the list answer to the same clicks and keys.

/** False on a control, and in a menu, whose events React bubbles through whatever opened it. */
export function onBareSurface({ target, currentTarget }: MouseEvent): boolean {
  const inside = target instanceof Element && currentTarget.contains(target)
  return inside && !target.closest('button, label')
}

/** The id of the peer whose row or header an event came from. */
export function peerIdAt({ target }: MouseEvent): string | null {
  const row = target instanceof Element ? target.closest('[data-peer-id]') : null
  return row?.getAttribute('data-peer-id') ?? null
}

/** Handles a click that selects. Returns false for a plain one, whose meaning is the caller's. */
export function clickSelects(event: MouseEvent, peer: Peer, rows: Peer[]): boolean {
  if (event.shiftKey) {
    const ids = rows.map(({ id }) => id)
    select(span(ids, useLayout.getState().current, peer.id))
  } else if (event.ctrlKey || event.metaKey) {
    toggleSelected(peer.id)
  } else {
    return false
  }
  return true
}

export function onRowKey(event: KeyboardEvent, rows: Peer[]): void {
  if (event.target === event.currentTarget && handleKey(event, rows)) event.preventDefault()
}

function handleKey(event: KeyboardEvent, rows: Peer[]): boolean {
  const index = rows.findIndex(({ id }) => id === useLayout.getState().current)
  const peer = rows[index]
  const moveTo = (next: Peer | undefined): void => {
    if (!next) return
    if (event.shiftKey && peer) {
      const ids = rows.map(({ id }) => id)
      select([...new Set([...useView.getState().selection, ...span(ids, peer.id, next.id)])])
    }
    makeCurrent(next.id)
  }

  switch (event.key) {
    case 'ArrowDown':
    case 'ArrowUp': {
      const step = event.key === 'ArrowDown' ? 1 : -1
      if (peer && event.altKey) stepOrder(peer, step)
      else moveTo(peer ? rows[index + step] : rows[0])
      return true
    }
    case 'Home':
    case 'End':
      moveTo(rows.at(event.key === 'Home' ? 0 : -1))
      return true
    case 'a':
      if (!event.ctrlKey && !event.metaKey) return false
      select(rows.map(({ id }) => id))
      return true
    case 'Escape':
      select([])
      return true
    case ' ':
      if (peer) toggleSelected(peer.id)
      return true
    case 'Enter':
      if (peer) goTo(peer.id)
      return true
    case 'F2':
      if (peer) peerActions.rename.run([peer])
      return true
    case 'Delete':
    case 'Backspace':
      if (peer) peerActions.remove.run(targetsOf(peer))
      return true
    default:
      return false
  }
}
