import type { ReactNode } from 'react'
import { describeDuration } from './duration'
import { useRedrawIn } from './use-redraw'

/** Wakes only when its own text is due to change, so an idle fleet redraws about once a minute. */
export function Elapsed({ since }: { since: number }): ReactNode {
  // From a whole second, so that all of them tick together, in one frame.
  const { text, validFor } = describeDuration(Date.now() - Math.ceil(since / 1000) * 1000)
  useRedrawIn(validFor)
  return (
    <time dateTime={new Date(since).toISOString()} style={{ fontVariantNumeric: 'tabular-nums' }}>
      {text}
    </time>
  )
}
