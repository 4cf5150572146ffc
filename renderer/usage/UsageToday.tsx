import { CirclePause, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { budgetUse } from '#shared/budget'
import { describeCost, describeTokens, totalTokens } from '#shared/usage'
import { useFleet } from '../state/fleet'
import { openDialog } from '../state/view'
import { useToday } from './use-today'
import './usage.css'

/** The day's total in the status bar, which leads to the chart. */
export function UsageToday(): ReactNode {
  const today = useToday()
  const settings = useFleet((fleet) => fleet.settings)
  if (!today) return null
  const budget = budgetUse(today, settings)
  const cost = today.cost === null ? '' : ` · ${describeCost(today.cost)}`
  return (
    <button
      type="button"
      className="usage-today"
      title="Usage and budget"
      data-level={budget?.level}
      onClick={() => openDialog({ type: 'usage' })}
    >
      {budget?.level === 'nearly' && <TriangleAlert role="img" aria-label="Nearly spent" />}
      {budget?.level === 'spent' && <CirclePause />}
      {budget?.level === 'spent' ? 'Budget spent:' : 'Today'}{' '}
      {budget?.figures ?? `${describeTokens(totalTokens(today))} tokens${cost}`}
    </button>
  )
}
