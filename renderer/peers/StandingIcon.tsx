import type { ReactNode } from 'react'
import type { Standing } from './standing'
import './peers.css'

const RING = 'M7 1.75a5.25 5.25 0 1 0 0 10.5a5.25 5.25 0 1 0 0-10.5'
const DISC = 'M7 1a6 6 0 1 0 0 12A6 6 0 1 0 7 1'
const DIAMOND =
  'M5.9.75a1.55 1.55 0 0 1 2.2 0l5.15 5.15a1.55 1.55 0 0 1 0 2.2L8.1 13.25a1.55 1.55 0 0 1-2.2 0L.75 8.1a1.55 1.55 0 0 1 0-2.2z'

/** Paths that are stroked, filled, and cut out of the fill. No two standings share a shape. */
const SHAPES: Record<Standing, { line?: string; fill?: string; cut?: string }> = {
  'needs-you': { fill: DIAMOND, cut: 'M7 4.2v3.1M7 9.7v.1' },
  failed: { fill: DISC, cut: 'M5 5l4 4M9 5L5 9' },
  done: { fill: DISC, cut: 'M4.5 7.2l1.8 1.8 3.2-3.7' },
  limited: { line: `${RING}M5.6 5.3v3.4M8.4 5.3v3.4` },
  working: { line: RING, fill: 'M7 3.8a3.2 3.2 0 0 1 0 6.4z' },
  starting: { line: RING },
  running: { line: RING, fill: 'M5.6 4.5L9.7 7 5.6 9.5z' },
  unknown: { line: `${RING}M5.2 7h3.6` },
  idle: { line: RING },
  asleep: { line: 'M11.8 8.2A5 5 0 1 1 5.8 2.2a4.3 4.3 0 0 0 6 6z' },
  offline: { line: `${RING}M3.3 3.3l7.4 7.4` },
  stopped: {
    line: 'M4 2.75h6Q11.25 2.75 11.25 4v6q0 1.25-1.25 1.25H4Q2.75 11.25 2.75 10V4Q2.75 2.75 4 2.75',
  },
}

export function StandingIcon({ standing }: { standing: Standing }): ReactNode {
  const { line, fill, cut } = SHAPES[standing]
  return (
    <svg className="standing-icon" data-standing={standing} viewBox="0 0 14 14" aria-hidden="true">
      {line && <path d={line} fill="none" stroke="currentColor" />}
      {fill && <path d={fill} fill="currentColor" />}
      {cut && <path d={cut} fill="none" stroke="var(--surface)" />}
    </svg>
  )
}
