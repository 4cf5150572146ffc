import { create } from 'zustand'
import type { Hit } from '#shared/history'
import { useLayout } from '../state/layout'
import { openDialog, useView, zoomIn } from '../state/view'

/** An entry that a search led to, and the terms to mark in it. */
export interface Spot {
  position: number
  terms: string[]
  /** Going to the same entry again is another visit. */
  visit: number
}

interface Reading {
  /** The session that is chosen for a peer. With none, its tab follows the current one. */
  chosen: { peer: string; session: string; spot: Spot | null } | null
  /** Offered again, so that the next hit is a few keys away. */
  lastSearch: string
}

export const useReading = create<Reading>(() => ({ chosen: null, lastSearch: '' }))

let visits = 0

export function showConversation(peer: string): void {
  useReading.setState({ chosen: null })
  zoomIn(peer, 'conversation')
}

export function chooseSession(peer: string, session: string | null): void {
  useReading.setState({ chosen: session === null ? null : { peer, session, spot: null } })
}

export function showHit({ peer, session, position }: Hit, terms: string[]): void {
  useReading.setState({ chosen: { peer, session, spot: { position, terms, visit: ++visits } } })
  zoomIn(peer, 'conversation')
}

export function searchConversations(text = useReading.getState().lastSearch): void {
  openDialog({ type: 'search', text })
}

export function conversationIsShown(): boolean {
  const { topTab, zoomed } = useLayout.getState()
  return topTab === 'fleet' && zoomed && useView.getState().tab === 'conversation'
}
