// biome-ignore-all lint/a11y: a virtual table is built of divs, and holds the focus for its rows
import { useVirtualizer } from '@tanstack/react-virtual'
import { memo, type ReactNode, useEffect, useEffectEvent, useRef } from 'react'
import { relativeTo } from '#shared/paths'
import type { Peer } from '#shared/peer'
import { visibleText } from '#shared/visible-text'
import { Elapsed } from '../controls/Elapsed'
import { PromptMark } from '../drift/PromptMark'
import { programLine } from '../peer-form/command-line'
import { MailBadge, PeerMarks, UnreadBadge } from '../peers/PeerMarks'
import { PeerContextMenu, PeerMenuButton } from '../peers/PeerMenu'
import { clickSelects, onBareSurface, onRowKey } from '../peers/rows'
import { StandingIcon } from '../peers/StandingIcon'
import { describeMail, isPassing, standingLabel } from '../peers/standing'
import { useFleet, useRuntime, useStanding } from '../state/fleet'
import { useLayout } from '../state/layout'
import {
  goTo,
  select,
  shownPeers,
  toggleSelected,
  useIsCurrent,
  useIsSelected,
  useView,
} from '../state/view'
import { UsageFigures } from '../usage/UsageFigures'
import './list.css'

const ROW_HEIGHT = 48
const HEADER_HEIGHT = 32

export function List({ peers }: { peers: Peer[] }): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const current = useLayout((layout) => layout.current)
  const allSelected = useView((view) => peers.every(({ id }) => view.selection.includes(id)))
  const rows = useVirtualizer({
    count: peers.length,
    getScrollElement: () => element.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT,
    // Room to scroll the last row clear of the selection bar.
    paddingEnd: ROW_HEIGHT * 1.5,
    overscan: 2,
  })

  const reveal = useEffectEvent((id: string | null) => {
    const index = peers.findIndex((peer) => peer.id === id)
    if (index >= 0) rows.scrollToIndex(index)
  })
  useEffect(() => reveal(current), [current])

  // The terminal that had the keyboard is gone, so the list takes it over.
  useEffect(() => {
    if (document.activeElement === document.body) element.current?.focus()
  }, [])

  return (
    <PeerContextMenu>
      <div
        ref={element}
        className="list"
        role="grid"
        tabIndex={0}
        aria-label="List"
        aria-multiselectable
        aria-rowcount={peers.length + 1}
        aria-activedescendant={current ? `list-${current}` : undefined}
        onKeyDown={(event) => onRowKey(event, peers)}
      >
        <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
          <div className="list-header" role="row" style={{ height: HEADER_HEIGHT }}>
            <label role="columnheader" className="list-check">
              <input
                type="checkbox"
                aria-label="Select all"
                checked={allSelected}
                onChange={() => select(allSelected ? [] : peers.map(({ id }) => id))}
              />
            </label>
            <span role="columnheader">Peer and branch</span>
            <span role="columnheader">Task and last message</span>
            <span role="columnheader" className="list-state">
              State
            </span>
          </div>
          {rows.getVirtualItems().map(({ index, start }) => {
            const peer = peers[index]
            return peer && <Row key={peer.id} peer={peer} index={index} top={start} />
          })}
        </div>
      </div>
    </PeerContextMenu>
  )
}

interface RowProps {
  peer: Peer
  index: number
  top: number
}

const Row = memo(function Row({ peer, index, top }: RowProps): ReactNode {
  const standing = useStanding(peer)
  const current = useIsCurrent(peer.id)
  const selected = useIsSelected(peer.id)
  const request = useFleet((fleet) => fleet.waiting.find((approval) => approval.peer === peer.id))
  const latest = request
    ? `${request.kind === 'question' ? 'Asks' : `Asks for ${request.tool}`}: ${relativeTo(request.cwd, request.summary)}`
    : latestWord(peer)
  const program = useRuntime(peer)?.kind === 'program' ? programLine(peer.args) : ''
  const task = peer.task ?? (peer.description || program)
  return (
    <div
      id={`list-${peer.id}`}
      className="list-row"
      role="row"
      style={{ top, height: ROW_HEIGHT }}
      aria-rowindex={index + 2}
      aria-current={current}
      aria-selected={selected}
      data-peer={peer.name}
      data-peer-id={peer.id}
      onClick={(event) => {
        if (onBareSurface(event) && !clickSelects(event, peer, shownPeers())) goTo(peer.id)
      }}
    >
      <label role="gridcell" className="list-check">
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={`Select ${peer.name}`}
          checked={selected}
          onChange={() => toggleSelected(peer.id)}
        />
      </label>
      <div role="gridcell">
        <p className="list-name">
          <StandingIcon standing={standing} />
          <span className="truncate">{peer.name}</span>
          <PeerMarks peer={peer} />
          <UnreadBadge peer={peer} />
          <MailBadge peer={peer} />
        </p>
        <p className="list-branch list-second">
          {peer.repository && <span className="truncate">{peer.repository.branch}</span>}
          <PromptMark peer={peer} compact tabIndex={-1} />
        </p>
      </div>
      <div role="gridcell">
        <p className="list-task">
          <span className="truncate">{visibleText(task)}</span>
          <UsageFigures usage={peer.usage} />
        </p>
        <p className="list-second truncate">{latest && visibleText(latest)}</p>
      </div>
      <div role="gridcell" className="list-state">
        <p className="standing-label" data-standing={standing}>
          {standingLabel(standing)}
        </p>
        <p className="list-second">
          <Elapsed since={peer.since} rough={!isPassing(standing)} />
        </p>
      </div>
      <div role="gridcell">
        <PeerMenuButton peers={[peer]} />
      </div>
    </div>
  )
})

/** What holds the peer up, if anything does; otherwise what it last said. */
function latestWord({ status, mail, lastMessage }: Peer): string | null {
  if (status.state === 'failed') return status.reason
  if (status.state === 'starting' && status.detail) return status.detail
  if ('detail' in status && (status.activity === 'needs-you' || status.activity === 'limited'))
    return status.detail
  return lastMessage ?? (mail.waiting > 0 ? describeMail(mail) : null)
}
