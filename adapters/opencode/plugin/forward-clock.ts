/** While it is ahead of the machine's, the clock runs at this share of its speed. */
const SLOWED = 0.5

/**
 * A time of day that never falls. OpenCode orders a conversation by the clock, so once that is set
 * back it never finds the answer to the latest prompt, and asks the model again without end.
 */
export function forwardClock(
  wall: () => number,
  steady: () => number,
  notBefore: number,
): () => number {
  let latest = notBefore
  let lookedAt = steady()
  return () => {
    const [now, ticks] = [wall(), steady()]
    const slowed = latest + (ticks - lookedAt) * SLOWED
    // The machine's clock moves in whole milliseconds, so being ahead by less is no reason to slow.
    latest = now >= Math.floor(latest) ? Math.max(now, latest) : slowed
    lookedAt = ticks
    return Math.floor(latest)
  }
}
