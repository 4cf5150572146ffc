import type { ReactNode } from 'react'
import type { Approval } from '#shared/approval'
import { endingOf, remarkOf } from '#shared/audit'
import { relativeTo } from '#shared/paths'
import { visibleText } from '#shared/visible-text'
import { Elapsed } from '../controls/Elapsed'
import { useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { CardList, useWaitingCount } from './CardList'
import { ENDINGS } from './EndingMark'
import { describeEnding } from './verdicts'

/** The panel beside the fleet. */
export function Approvals(): ReactNode {
  const width = useLayout((layout) => layout.approvalsWidth)
  const decided = useFleet((fleet) => fleet.decided)
  const several = useWaitingCount() > 1
  return (
    <aside className="approvals" style={{ width }} aria-label="Approvals">
      <h2 className="section-title">
        <span className="spacer">Waiting for you</span>
        {several && 'oldest first'}
      </h2>
      <CardList />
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

function Decided({ approval }: { approval: Approval }): ReactNode {
  const { outcome, peerName } = approval
  if (!outcome) return null
  const ending = endingOf(outcome)
  const Icon = ENDINGS[ending].icon
  const summary = visibleText(relativeTo(approval.cwd, approval.summary))
  const how = visibleText([describeEnding(outcome), remarkOf(outcome)].filter(Boolean).join(': '))
  return (
    <li data-ending={ending} title={`${summary}\n${how}`}>
      <Icon role="img" aria-label={ending} />
      <span className="decided-peer truncate">{peerName}</span>
      <span className="truncate">{summary}</span>
      <Elapsed since={outcome.at} />
      <span className="decided-how truncate">{how}</span>
    </li>
  )
}
