import { CheckCheck } from 'lucide-react'
import { type ReactNode, use, useEffect, useRef } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Approval } from '#shared/approval'
import { activityOf, isRunning, type Peer } from '#shared/peer'
import { Button } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { type Fleet, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { zoomIn } from '../state/view'
import { BulkBar } from './BulkBar'
import { Card } from './Card'
import { CardFrame } from './CardFrame'
import { keyed, onCardKey } from './card-keys'
import { CardPlace } from './place'
import { useSelection } from './use-selection'
import { takesPlainVerdict } from './verdicts'
import './approvals.css'

/** Peers that wait at a dialog which only their pane shows. */
function waitingInPane({ peers, waiting }: Fleet): Peer[] {
  return peers
    .filter(({ status }) => activityOf(status) === 'needs-you')
    .filter(({ id }) => !waiting.some((approval) => approval.peer === id))
}

export function useWaitingCount(): number {
  return useFleet((fleet) => fleet.waiting.length + waitingInPane(fleet).length)
}

/** All that waits, oldest first, with its keys and its selection. It fits any width. */
export function CardList(): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const current = useLayout((layout) => layout.current)
  const waiting = useFleet((fleet) => fleet.waiting)
  const inPane = useFleet(useShallow(waitingInPane))
  const selection = useSelection(waiting)
  const { mayDecide } = use(CardPlace)

  const cardOf = (approval: Approval): ReactNode => {
    const { id } = approval
    const selected = selection.approvals.includes(approval)
    const selectable = { selected, toggle: () => selection.toggle(id) }
    return (
      <Card
        key={id}
        approval={approval}
        selectable={mayDecide && takesPlainVerdict(approval) ? selectable : undefined}
        scene={selection.signature}
      />
    )
  }
  const cards = [
    ...waiting.map((approval) => ({ at: approval.askedAt, card: cardOf(approval) })),
    ...inPane.map((peer) => ({ at: peer.since, card: <PaneCard key={peer.id} peer={peer} /> })),
  ].sort((a, b) => a.at - b.at)

  // Only the owner's own move scrolls the list. A card that arrives waits its turn below.
  useEffect(() => {
    if (!current) return
    element.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: 'nearest' })
  }, [current])

  return (
    <div
      ref={element}
      className="card-list"
      role="feed"
      aria-label="Waiting requests"
      tabIndex={-1}
      onKeyDown={(event) => onCardKey(event, selection)}
    >
      {cards.map(({ card }) => card)}
      {cards.length === 0 && (
        <article className="list-empty">
          <CheckCheck />
          <p>Nothing needs you</p>
          <p className="field-hint">When an agent asks before it acts, you decide here.</p>
        </article>
      )}
      {selection.approvals.length > 0 && <BulkBar selection={selection} />}
    </div>
  )
}

function PaneCard({ peer }: { peer: Peer }): ReactNode {
  const element = useRef<HTMLElement>(null)
  const goToPane = use(CardPlace).goToPane ?? zoomIn
  const detail = isRunning(peer.status) ? peer.status.detail : null
  return (
    <CardFrame
      ref={element}
      testId="pane-card"
      peer={peer}
      wish="asks in its terminal"
      since={peer.since}
    >
      {detail && (
        <p className="card-dialog">
          <VisibleText text={detail} />
        </p>
      )}
      <div className="card-buttons">
        <Button {...keyed('goToPane')} onClick={(event) => event.detail <= 1 && goToPane(peer.id)}>
          Go to pane
        </Button>
      </div>
    </CardFrame>
  )
}
