import { Check, CheckCheck, Minus, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Approval } from '#shared/approval'
import { activityOf, isRunning, type Peer } from '#shared/peer'
import { visibleText } from '#shared/visible-text'
import { Button } from '../controls/Button'
import { Elapsed } from '../controls/Elapsed'
import { VisibleText } from '../controls/VisibleText'
import { relativeTo } from '../peers/paths'
import { type Fleet, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { zoomIn } from '../state/view'
import { Card } from './Card'
import { CardFrame } from './CardFrame'
import { PANEL_ID } from './focus'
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

export function Approvals(): ReactNode {
  const element = useRef<HTMLElement>(null)
  const width = useLayout((layout) => layout.approvalsWidth)
  const current = useLayout((layout) => layout.current)
  const waiting = useFleet((fleet) => fleet.waiting)
  const decided = useFleet((fleet) => fleet.decided)
  const inPane = useFleet(useShallow(waitingInPane))
  const cards = [
    ...waiting.map((ask) => ({ at: ask.askedAt, card: <Card key={ask.id} approval={ask} /> })),
    ...inPane.map((peer) => ({ at: peer.since, card: <PaneCard key={peer.id} peer={peer} /> })),
  ].sort((a, b) => a.at - b.at)

  // Only the owner's own move scrolls the panel. A card that arrives waits its turn below.
  useEffect(() => {
    if (!current) return
    element.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: 'nearest' })
  }, [current])

  return (
    <aside
      ref={element}
      id={PANEL_ID}
      className="approvals"
      style={{ width }}
      tabIndex={-1}
      aria-label="Approvals"
    >
      <h2 className="section-title">
        <span className="spacer">Waiting for you</span>
        {cards.length > 1 && 'oldest first'}
      </h2>
      <div className="cards">
        {cards.map(({ card }) => card)}
        {cards.length === 0 && (
          <div className="approvals-empty">
            <CheckCheck />
            <p>Nothing needs you</p>
            <p className="field-hint">When an agent asks before it acts, you decide here.</p>
          </div>
        )}
      </div>
      {decided.length > 0 && (
        <section className="decided" aria-label="Just decided">
          <h2 className="section-title">Just decided</h2>
          <ul>
            {decided.map((approval) => (
              <Decided key={approval.id} approval={approval} />
            ))}
          </ul>
        </section>
      )}
    </aside>
  )
}

function PaneCard({ peer }: { peer: Peer }): ReactNode {
  const detail = isRunning(peer.status) ? peer.status.detail : null
  return (
    <CardFrame testId="pane-card" peer={peer} wish="asks in its terminal" since={peer.since}>
      {detail && (
        <p className="card-dialog">
          <VisibleText text={detail} />
        </p>
      )}
      <div className="card-buttons">
        <Button onClick={(event) => event.detail <= 1 && zoomIn(peer.id)}>Go to pane</Button>
      </div>
    </CardFrame>
  )
}

const ENDINGS = {
  allow: { icon: Check, word: 'allowed' },
  deny: { icon: X, word: 'denied' },
  choose: { icon: Check, word: 'answered' },
  withdrawn: { icon: Minus, word: 'no longer asked' },
}

function Decided({ approval }: { approval: Approval }): ReactNode {
  const { outcome, peerName } = approval
  const summary = relativeTo(approval.cwd, approval.summary)
  if (!outcome) return null
  const decision = outcome.type === 'decided' ? outcome.decision : null
  const ending = decision?.verdict ?? 'withdrawn'
  const { icon: Icon, word } = ENDINGS[ending]
  const reason = decision?.verdict === 'deny' && decision.reason ? `: ${decision.reason}` : ''
  return (
    <li data-ending={ending} title={`${visibleText(summary)}\n${word}${reason}`}>
      <Icon role="img" aria-label={word} />
      <span className="decided-peer truncate">{peerName}</span>
      <span className="truncate spacer">{visibleText(summary)}</span>
      <Elapsed since={outcome.at} />
    </li>
  )
}
