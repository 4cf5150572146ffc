import { clock } from './clock'
import { type Cancel, later } from './timer'

/** A timer cannot run for longer than 24 days, and corrections too small to be jumps add up. */
const LONGEST_MS = 60 * 60_000

/**
 * Rings at a time of day, and whenever the wall clock jumps. So it may ring early, and whoever
 * hears it looks at the clock and sets it again.
 */
export class Alarm {
  readonly #ring: () => void
  #cancels: Cancel[] = []

  constructor(ring: () => void) {
    this.#ring = () => {
      this.set(null)
      ring()
    }
  }

  /** Replaces the time that was set before. Null sets none. */
  set(at: number | null): void {
    for (const cancel of this.#cancels.splice(0)) cancel()
    if (at === null) return
    const ms = Math.max(0, Math.min(at - Date.now(), LONGEST_MS))
    this.#cancels = [later(ms, this.#ring), clock.onJump(this.#ring)]
  }
}
