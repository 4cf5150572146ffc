/** A flooding pane is shown once in this time. */
export const FLOOD_PERIOD_MS = 200

/** Several whole redraws of a large, coloured screen, which is as much as an agent ever writes. */
const LEAST_BYTES = 64 * 1024
/** More than a line of history takes in a snapshot, unless it is very colourful. */
const LINE_BYTES = 128

/** Whether so much in one period is a flood, for viewers that keep so many lines. */
export function isFlood(bytes: number, history: number): boolean {
  return bytes > Math.max(LEAST_BYTES, history * LINE_BYTES)
}

/** Tells when a pane writes so much that its viewers could keep no more of it than a snapshot has. */
export class FloodGauge {
  #since = Number.NEGATIVE_INFINITY
  #bytes = 0

  /** True if these bytes make it a flood. It then starts over. */
  add(bytes: number, history: number, now: number): boolean {
    if (now - this.#since >= FLOOD_PERIOD_MS) {
      this.#since = now
      this.#bytes = 0
    }
    this.#bytes += bytes
    if (!isFlood(this.#bytes, history)) return false
    this.#since = Number.NEGATIVE_INFINITY
    return true
  }
}
