// biome-ignore-all lint/a11y: a virtual table is built of divs, and holds the focus for its rows
import { type KeyboardEvent, memo, type ReactNode } from 'react'
import { type Approval, RISK_LABELS } from '#shared/approval'
import { describeDecider } from '#shared/audit'
import { relativeTo } from '#shared/paths'
import { EndingMark } from '../approvals/EndingMark'
import { Elapsed } from '../controls/Elapsed'
import { rowForKey } from '../controls/row-for-key'
import { dayOf, timeOf } from '../controls/times'
import { useLiveRows } from '../controls/use-live-rows'
import { VisibleText } from '../controls/VisibleText'
import { waitOf } from './wording'

export const AUDIT_TABLE_ID = 'audit-table'

const ROW_HEIGHT = 48
const HEADER_HEIGHT = 32

interface AuditTableProps {
  approvals: Approval[]
  more: boolean
  openId: string | null
  onOpen(id: string | null): void
  onNearEnd(): void
}

export function AuditTable(props: AuditTableProps): ReactNode {
  const { approvals, more, openId, onOpen, onNearEnd } = props
  const { element, items, height, openIndex } = useLiveRows({
    records: approvals,
    openId,
    rowHeight: ROW_HEIGHT,
    headerHeight: HEADER_HEIGHT,
    onNearEnd,
  })

  const onKeyDown = (event: KeyboardEvent): void => {
    const target = rowForKey(event, openIndex, approvals.length, ROW_HEIGHT)
    if (target === undefined) return
    event.preventDefault()
    onOpen(approvals[target]?.id ?? null)
  }

  return (
    <div
      ref={element}
      id={AUDIT_TABLE_ID}
      className="audit-table"
      role="grid"
      tabIndex={0}
      aria-label="Requests"
      aria-rowcount={more ? -1 : approvals.length + 1}
      aria-activedescendant={openId ? `audit-${openId}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height, position: 'relative' }}>
        <div className="audit-header" role="row" style={{ height: HEADER_HEIGHT }}>
          {['When', 'Peer', 'Request', 'Outcome', 'Waited'].map((title) => (
            <span key={title} role="columnheader">
              {title}
            </span>
          ))}
        </div>
        {items.map(({ index, start }) => {
          const approval = approvals[index]
          return (
            approval && (
              <Row
                key={approval.id}
                approval={approval}
                index={index}
                top={start}
                open={index === openIndex}
                onOpen={onOpen}
              />
            )
          )
        })}
      </div>
    </div>
  )
}

interface RowProps extends Pick<AuditTableProps, 'onOpen'> {
  approval: Approval
  index: number
  top: number
  open: boolean
}

const Row = memo(function Row({ approval, index, top, open, onOpen }: RowProps): ReactNode {
  const { id, askedAt, peerName, cwd, summary, kind, tool, risks, outcome } = approval
  const prose = kind === 'plan' || kind === 'question' || kind === 'dialog'
  return (
    <div
      id={`audit-${id}`}
      className="audit-row"
      role="row"
      style={{ top, height: ROW_HEIGHT }}
      aria-rowindex={index + 2}
      aria-selected={open}
      data-testid="request"
      onClick={() => onOpen(open ? null : id)}
    >
      <div role="gridcell">
        <p>{timeOf(askedAt)}</p>
        <p className="audit-second">{dayOf(askedAt)}</p>
      </div>
      <div role="gridcell" className="truncate">
        {peerName}
      </div>
      <div role="gridcell">
        <p className={prose ? 'truncate' : 'as-written mono truncate'}>
          <VisibleText text={relativeTo(cwd, summary)} />
        </p>
        <p className="audit-second truncate">
          <VisibleText text={kind === 'tool' ? tool : kind} />
          {risks.map((risk) => (
            <span key={risk}>
              {' · '}
              <span className="audit-risk">{RISK_LABELS[risk]}</span>
            </span>
          ))}
        </p>
      </div>
      <div role="gridcell">
        <EndingMark outcome={outcome} />
        <p className="audit-second truncate">
          {outcome?.type === 'decided' && <VisibleText text={describeDecider(outcome.by)} />}
        </p>
      </div>
      <div role="gridcell" className="audit-second">
        {waitOf(approval) ?? <Elapsed since={askedAt} />}
      </div>
    </div>
  )
})
