import type { ReactNode } from 'react'
import { describeCost, describeTokens, type PeerUsage, totalTokens } from '#shared/usage'
import { countOf } from '#shared/wording'
import './usage.css'

/** A peer's tokens and cost of today, and how full its context is. */
export function UsageFigures({ usage }: { usage: PeerUsage | null }): ReactNode {
  if (!usage) return null
  const { today, context } = usage
  const tokens = totalTokens(today)
  const cost = today.cost ? ` · ${describeCost(today.cost)}` : ''
  return (
    <span className="usage-figures" data-testid="usage">
      {tokens > 0 && (
        <span className="usage-spent" title={`Today: ${countOf(tokens, 'token')}${cost}`}>
          {describeTokens(tokens)}
          {cost}
        </span>
      )}
      {context && <ContextFill {...context} />}
    </span>
  )
}

function ContextFill({ tokens, window }: NonNullable<PeerUsage['context']>): ReactNode {
  if (!window) return <span>context {describeTokens(tokens)}</span>
  const percent = Math.min(100, Math.ceil((tokens / window) * 100))
  const label = `Context ${percent}% full: ${describeTokens(tokens)} of ${describeTokens(window)} tokens`
  return (
    <span className="usage-context" role="img" aria-label={label} title={label}>
      <meter value={percent} max={100} high={85} optimum={0} />
      {percent}%
    </span>
  )
}
