import { ToggleGroup } from 'radix-ui'
import type { ReactNode } from 'react'
import { describeCost, describeTokens } from '#shared/usage'
import { dayOf } from '../controls/times'
import { type Bar, ceilingOf, type Measure } from './chart'

const MOST_LABELS = 7

interface DayChartProps {
  bars: Bar[]
  measure: Measure
  /** Drawn as a line. 0 for none. */
  budget: number
  chosen: string
  /** With an empty string once no day is chosen. */
  onChoose(day: string): void
}

export function describeDay(day: string): string {
  return dayOf(Date.parse(`${day}T00:00`))
}

export function DayChart({ bars, measure, budget, chosen, onChoose }: DayChartProps): ReactNode {
  const describe = measure === 'tokens' ? describeTokens : describeCost
  const highest = Math.max(...bars.map(({ total }) => total))
  // A budget far above all use would flatten the bars.
  const showsBudget = budget > 0 && budget <= highest * 4
  const ceiling = ceilingOf(Math.max(highest, showsBudget ? budget : 0))
  const height = (amount: number): string => `${(amount / ceiling) * 100}%`
  const labelEvery = Math.ceil(bars.length / MOST_LABELS)
  return (
    <div className="day-chart">
      {[0, ceiling / 2, ceiling].map((amount) => (
        <p key={amount} className="day-chart-line" style={{ bottom: height(amount) }} aria-hidden>
          <span>{describe(amount)}</span>
        </p>
      ))}
      <ToggleGroup.Root
        type="single"
        className="day-chart-bars"
        aria-label="Days"
        value={chosen}
        onValueChange={onChoose}
      >
        {bars.map(({ day, total, parts }, index) => {
          const label = `${describeDay(day)}: ${describe(total)}${measure === 'tokens' ? ' tokens' : ''}`
          return (
            <ToggleGroup.Item key={day} value={day} aria-label={label} title={label}>
              {parts.map(({ colour, amount }) => (
                <i key={colour} style={{ background: colour, height: height(amount) }} />
              ))}
              {(bars.length - 1 - index) % labelEvery === 0 && <time>{describeDay(day)}</time>}
            </ToggleGroup.Item>
          )
        })}
      </ToggleGroup.Root>
      {showsBudget && (
        <p className="day-chart-budget" style={{ bottom: height(budget) }}>
          <span>Budget</span>
        </p>
      )}
    </div>
  )
}
