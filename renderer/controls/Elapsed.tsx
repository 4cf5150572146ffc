import { type ReactNode, useEffect, useReducer } from 'react'
import { describeDuration } from './duration'

/** Wakes only when its own text is due to change, so an idle fleet redraws about once a minute. */
export function Elapsed({ since }: { since: number }): ReactNode {
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  const { text, validFor } = describeDuration(Date.now() - since)
  useEffect(() => {
    const timer = setTimeout(redraw, validFor)
    return () => clearTimeout(timer)
  })
  return (
    <time dateTime={new Date(since).toISOString()} style={{ fontVariantNumeric: 'tabular-nums' }}>
      {text}
    </time>
  )
}
