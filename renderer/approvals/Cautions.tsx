import { ShieldAlert, Timer, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Approval, type Ask, RISK_LABELS, type Risk } from '#shared/approval'
import { useRedrawIn } from '../controls/use-redraw'
import { describeTimeLeft } from './time-left'

export function Risks({ risks }: { risks: Risk[] }): ReactNode {
  if (risks.length === 0) return null
  return (
    <ul className="card-risks" aria-label="Risks">
      {[...new Set(risks)].map((risk) => (
        <li key={risk}>
          <TriangleAlert />
          {RISK_LABELS[risk]}
        </li>
      ))}
    </ul>
  )
}

const WHY_ASKED: Partial<Record<Ask['handling'], string>> = {
  'owner-only': 'Only you can answer this. No rule allows it.',
  breaker: 'A circuit breaker: the agent asks this even in yolo mode, and no rule allows it.',
}

/** Nobody expects a rule to answer these. */
const ALWAYS_ASKED: Ask['kind'][] = ['plan', 'question', 'dialog']

export function WhyAsked({ ask }: { ask: Ask }): ReactNode {
  const why = WHY_ASKED[ask.handling]
  if (!why || ALWAYS_ASKED.includes(ask.kind)) return null
  return (
    <p className="card-remark">
      <ShieldAlert />
      {why}
    </p>
  )
}

/** It has a line to itself, so that its ticking moves no button. */
export function Countdown({ at, ending }: NonNullable<Approval['deadline']>): ReactNode {
  const { text, validFor } = describeTimeLeft(at - Date.now())
  useRedrawIn(validFor)
  return (
    <p className="card-remark" role="timer">
      <Timer />
      {ending === 'denied' ? 'Will be denied in ' : 'Expires in '}
      <time dateTime={new Date(at).toISOString()}>{text}</time>
    </p>
  )
}
