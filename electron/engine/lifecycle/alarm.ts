/** A timer cannot run for longer than 24 days, and stands still while the machine is suspended. */
const LONGEST_MS = 10 * 60_000

/** Rings at a time of day. It may ring early, so whoever hears it looks at the clock. */
export class Alarm {
  readonly #ring: () => void
  #timer: NodeJS.Timeout | undefined

  constructor(ring: () => void) {
    this.#ring = ring
  }

  /** Replaces the time that was set before. Null sets none. */
  set(at: number | null): void {
    clearTimeout(this.#timer)
    if (at !== null) this.#timer = setTimeout(this.#ring, Math.min(at - Date.now(), LONGEST_MS))
  }
}
