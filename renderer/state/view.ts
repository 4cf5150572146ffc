import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import type { Approval } from '#shared/approval'
import type { Offer } from '#shared/backup'
import type { PtyKind } from '#shared/desktop'
import type { LibraryItem } from '#shared/library-item'
import type { Peer } from '#shared/peer'
import type { PromptChange } from '#shared/prompt/change'
import type { Scope } from '#shared/prompt/files'
import type { Rule, RuleProposal } from '#shared/rule'
import type { Schedule } from '#shared/schedule'
import type { Form } from '../dialogs/FormDialog'
import type { HostDialogProps } from '../hosts/HostDialog'
import { matchesFilter } from '../peers/filter'
import { byUrgency, inOwnersOrder } from '../peers/order'
import type { Standing } from '../peers/standing'
import type { RouterDialogProps } from '../routers/RouterDialog'
import type { NumberKey } from '../settings/numbers'
import type { SettingsPage } from '../settings/pages'
import { type Fleet, peerIn, standingIn, useFleet } from './fleet'
import { givePaneHeadStart } from './head-start'
import { useLayout } from './layout'
import type { Layout, TopTab } from './saved-layout'

export interface Confirmation {
  title: string
  consequence: string
  verb: string
  /** `danger` unless given. */
  tone?: 'primary'
  proceed(): void
}

type OpenDialog =
  | { type: 'palette' | 'shortcuts' | 'new-peer' | 'import' | 'usage' }
  | { type: 'settings'; at?: NumberKey; page?: SettingsPage }
  | ({ type: 'router' } & RouterDialogProps)
  | ({ type: 'host' } & HostDialogProps)
  | { type: 'pair'; peer: Peer }
  | { type: 'restore'; offer: Offer }
  | { type: 'schedule'; schedule: Schedule | null }
  | { type: 'launch-env'; peer: Peer }
  | { type: 'edit-peer'; peer: Peer }
  | { type: 'rename'; peer: Peer }
  | { type: 'review'; peer: Peer }
  | { type: 'library-item'; item: LibraryItem | null }
  | { type: 'search'; text: string }
  | { type: 'drift'; peer: string }
  | { type: 'compare'; peers: string[] }
  | { type: 'library-use'; path: string; peer: string | null }
  | { type: 'message'; peers: Peer[] }
  | { type: 'always'; approval: Approval; proposal: RuleProposal }
  | { type: 'rule'; rule: Rule | null }
  | { type: 'prompt-change'; change: PromptChange; host: string }
  | { type: 'prompt-applied'; peers: string[] }
  | { type: 'prompt-history'; path: string }
  | {
      type: 'prompt-name'
      renamed?: string
      stranded?: string
      name?: string
      scope?: Scope | undefined
    }
  | ({ type: 'form' } & Form)
  | ({ type: 'confirm' } & Confirmation)

export type ZoomTab = 'pane' | 'conversation' | 'changes' | PtyKind

/** Where the owner is in the window. Unlike the layout, none of it outlives the window. */
interface View {
  /** Whether keys go to the current peer's terminal. */
  typing: boolean
  tab: ZoomTab
  searching: boolean
  filter: string
  selection: string[]
  dialog: OpenDialog | null
}

export const useView = create<View>(() => ({
  typing: false,
  tab: 'pane',
  searching: false,
  filter: '',
  selection: [],
  dialog: null,
}))

export function openDialog(dialog: OpenDialog): void {
  useView.setState({ dialog })
}

export function closeDialog(): void {
  useView.setState({ dialog: null })
}

export function currentPeer(): Peer | undefined {
  return peerIn(useFleet.getState(), useLayout.getState().current)
}

export function useIsCurrent(id: string): boolean {
  return useLayout((layout) => layout.current === id)
}

export function useIsSelected(id: string): boolean {
  return useView((view) => view.selection.includes(id))
}

export function makeCurrent(id: string): void {
  const { current, zoomed } = useLayout.getState()
  if (current === id) return
  if (zoomed) givePaneHeadStart(id)
  useView.setState({ tab: 'pane', searching: false })
  useLayout.setState({ current: id })
}

/** Leaving the fleet drops the selection, so that no action reaches a peer that is out of sight. */
export function showTab(topTab: TopTab): void {
  if (topTab !== 'fleet') select([])
  useLayout.setState({ topTab })
}

/** Brings a peer's pane into view and gives it the keyboard. */
export function goTo(id: string): void {
  const { mode, zoomed } = useLayout.getState()
  makeCurrent(id)
  useLayout.setState({ topTab: 'fleet', zoomed: zoomed || mode === 'list' })
  useView.setState({ typing: true, tab: 'pane' })
  if (!shownPeers().some((peer) => peer.id === id)) setFilter('')
}

export function zoomIn(id: string, tab: ZoomTab = 'pane'): void {
  makeCurrent(id)
  useLayout.setState({ topTab: 'fleet', zoomed: true })
  useView.setState({ typing: true, tab })
}

export function showFleet(mode: Layout['mode'] = useLayout.getState().mode): void {
  useLayout.setState({ topTab: 'fleet', mode, zoomed: false })
  useView.setState(({ typing }) => ({ typing: typing && mode === 'grid', searching: false }))
}

/** A new filter drops the selection too. */
export function setFilter(filter: string): void {
  showTab('fleet')
  useView.setState({ filter, selection: [] })
}

export function select(selection: string[]): void {
  useView.setState({ selection })
}

export function toggleSelected(id: string): void {
  const { selection } = useView.getState()
  select(selection.includes(id) ? selection.filter((other) => other !== id) : [...selection, id])
}

export function selectedPeers(): Peer[] {
  const { selection } = useView.getState()
  return inOwnersOrder(useFleet.getState().peers).filter(({ id }) => selection.includes(id))
}

/** What an action on this peer applies to: the whole selection if the peer is part of it. */
export function targetsOf(peer: Peer): Peer[] {
  return useView.getState().selection.includes(peer.id) ? selectedPeers() : [peer]
}

export function forgetMissingPeers(): void {
  select(selectedPeers().map(({ id }) => id))
  if (currentPeer()) return
  useLayout.setState({ current: null, zoomed: false })
  useView.setState({ typing: false })
}

function peersToShow(fleet: Fleet, filter: string, mode: Layout['mode']): Peer[] {
  const standing = (peer: Peer): Standing => standingIn(fleet, peer)
  const ordered = mode === 'list' ? byUrgency(fleet.peers, standing) : inOwnersOrder(fleet.peers)
  return ordered.filter((peer) => matchesFilter(filter, peer, standing(peer)))
}

/** The peers that pass the filter, in the order of the grid or of the list, whichever is chosen. */
export function shownPeers(): Peer[] {
  return peersToShow(useFleet.getState(), useView.getState().filter, useLayout.getState().mode)
}

export function useShownPeers(mode: Layout['mode']): Peer[] {
  const filter = useView((view) => view.filter)
  return useFleet(useShallow((fleet) => peersToShow(fleet, filter, mode)))
}
