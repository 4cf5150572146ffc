import { type Cancel, later, steadyNow } from './timer'

const PARTS = 4
/** A timer that is later than this was held up with its process. */
const LATE_MS = 1000

/**
 * A timeout for what another process owes us. A process that was frozen runs its timers before it
 * reads its sockets, so a plain one would give up on an answer that is there, or on a process that
 * was stopped as well. This waits in parts: a freeze of any length takes one part at most, and a
 * part that ends late is waited again.
 */
export function patience(ms: number, giveUp: () => void): Cancel {
  let cancel: Cancel
  const wait = (left: number): void => {
    const part = Math.min(left, Math.ceil(ms / PARTS))
    const began = steadyNow()
    cancel = later(part, () => {
      if (steadyNow() - began > part + LATE_MS) wait(left)
      else if (left > part) wait(left - part)
      else giveUp()
    })
  }
  wait(ms)
  return () => cancel()
}
