import type { ReactNode } from 'react'
import { describeDuration, describeRoughly } from './duration'
import { useRedrawIn } from './use-redraw'

interface ElapsedProps {
  since: number
  /** Leaves out seconds, so that a fleet at rest draws at most three frames a minute. */
  rough?: boolean
}

/** Wakes only when its own text is due to change. */
export function Elapsed({ since, rough }: ElapsedProps): ReactNode {
  const { text, validFor } = rough
    ? describeRoughly(since, Date.now())
    : // From a whole second, so that all of them tick together, in one frame.
      describeDuration(Date.now() - Math.ceil(since / 1000) * 1000)
  useRedrawIn(validFor)
  return (
    <time dateTime={new Date(since).toISOString()} style={{ fontVariantNumeric: 'tabular-nums' }}>
      {text}
    </time>
  )
}
