import { ChevronDown, ChevronRight } from 'lucide-react'
import { type MouseEvent, memo, type ReactNode, useEffect, useRef } from 'react'
import type { Peer } from '#shared/peer'
import { Elapsed } from '../controls/Elapsed'
import { PromptMark } from '../drift/PromptMark'
import { type Group, groupPeers } from '../peers/order'
import { MailBadge, MutedMark, UnreadBadge } from '../peers/PeerMarks'
import { PeerContextMenu } from '../peers/PeerMenu'
import { dragHandle, useDropTarget } from '../peers/reorder'
import { clickSelects, onBareSurface, onRowKey, peerIdAt } from '../peers/rows'
import { StandingIcon } from '../peers/StandingIcon'
import { standingLabel } from '../peers/standing'
import { standingIn, useFleet, useStanding } from '../state/fleet'
import { useLayout } from '../state/layout'
import {
  goTo,
  makeCurrent,
  select,
  useIsCurrent,
  useIsSelected,
  useShownPeers,
  useView,
} from '../state/view'
import './sidebar.css'

export function Sidebar(): ReactNode {
  const width = useLayout((layout) => layout.sidebarWidth)
  const folded = useLayout((layout) => layout.folded)
  const current = useLayout((layout) => layout.current)
  const groups = groupPeers(useShownPeers('grid'))
  const rows = groups.flatMap((group) => (folded.includes(group.key) ? [] : group.peers))
  const peerUnder = (event: MouseEvent): Peer | undefined => {
    const id = onBareSurface(event) ? peerIdAt(event) : null
    return rows.find((peer) => peer.id === id)
  }
  return (
    <PeerContextMenu>
      <div
        className="sidebar"
        style={{ width }}
        role="tree"
        tabIndex={0}
        aria-label="Peers"
        aria-multiselectable
        aria-activedescendant={current ? `sidebar-${current}` : undefined}
        onKeyDown={(event) => onRowKey(event, rows)}
        onMouseDown={(event) => {
          // Over a zoomed peer the rows are tabs, and switch at the press as a browser's do.
          const { button, shiftKey, ctrlKey, metaKey } = event
          const plain = button === 0 && !shiftKey && !ctrlKey && !metaKey
          const peer = plain && useLayout.getState().zoomed && peerUnder(event)
          if (!peer || peer.id === current) return
          makeCurrent(peer.id)
          // The press is about to move the focus here, and the click then gives it to the terminal.
          useView.setState({ typing: false })
        }}
        onClick={(event) => {
          const peer = peerUnder(event)
          if (!peer || clickSelects(event, peer, rows)) return
          select([])
          goTo(peer.id)
        }}
      >
        {groups.map((group) => (
          <Section key={group.key} group={group} open={!folded.includes(group.key)} />
        ))}
      </div>
    </PeerContextMenu>
  )
}

function Section({ group, open }: { group: Group; open: boolean }): ReactNode {
  const { key, title, peers } = group
  const needed = useFleet((fleet) => peers.some((peer) => standingIn(fleet, peer) === 'needs-you'))
  const toggle = (): void =>
    useLayout.setState(({ folded }) => ({
      folded: open ? [...folded, key] : folded.filter((other) => other !== key),
    }))
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset has no place in a tree
    <div className="sidebar-group" role="group" aria-label={title}>
      <button
        type="button"
        role="treeitem"
        className="sidebar-title section-title"
        aria-expanded={open}
        title={key.startsWith('/') ? key : undefined}
        onClick={toggle}
      >
        <span className="truncate">{title}</span>
        {open ? <ChevronDown /> : <ChevronRight />}
        <span className="spacer" />
        {!open && needed && <StandingIcon standing="needs-you" />}
        {peers.length}
      </button>
      {open && peers.map((peer) => <Row key={peer.id} peer={peer} />)}
    </div>
  )
}

const Row = memo(function Row({ peer }: { peer: Peer }): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const standing = useStanding(peer)
  const current = useIsCurrent(peer.id)
  const selected = useIsSelected(peer.id)
  useEffect(() => {
    if (current) element.current?.scrollIntoView({ block: 'nearest' })
  }, [current])
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the tree holds the focus and names its row
    <div
      ref={element}
      id={`sidebar-${peer.id}`}
      className="sidebar-row"
      role="treeitem"
      aria-current={current}
      aria-selected={selected}
      title={`${peer.name}\n${peer.description}`.trim()}
      data-peer={peer.name}
      data-peer-id={peer.id}
      {...dragHandle(peer)}
      {...useDropTarget(peer)}
    >
      <StandingIcon standing={standing} />
      <span className="truncate spacer">{peer.name}</span>
      <PromptMark peer={peer} compact tabIndex={-1} />
      <MutedMark peer={peer} />
      <MailBadge peer={peer} />
      <UnreadBadge peer={peer} />
      <span className="standing-label" data-standing={standing}>
        {standingLabel(standing)}{' '}
        {standing === 'working' && peer.mail.waiting === 0 && <Elapsed since={peer.since} />}
      </span>
    </div>
  )
})
