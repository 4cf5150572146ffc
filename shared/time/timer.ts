// Node and the page both have these, and `shared` has the types of neither.
declare function setTimeout(run: () => void, ms: number): unknown
declare function clearTimeout(timer: unknown): void
declare const performance: { now(): number }

export type Cancel = () => void

export function later(ms: number, run: () => void): Cancel {
  const timer = setTimeout(run, ms)
  return () => clearTimeout(timer)
}

/** What timers go by. While the machine sleeps it stands still on Linux, and may not elsewhere. */
export function steadyNow(): number {
  return performance.now()
}
