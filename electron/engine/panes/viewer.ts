import type { PaneSize, SizeRank } from '#shared/pane'
import type { PaneFrame } from '#shared/protocol/frames'
import type { Snapshot } from '../tmux/snapshot'

/** A viewer this far behind stops getting output. It is about 30 ms of xterm's parsing. */
export const HIGH_WATER_BYTES = 512 * 1024
/** Back under this, it gets a fresh snapshot in place of all that it missed. */
const LOW_WATER_BYTES = 32 * 1024

/**
 * One watch of a pane. A slow viewer never slows the program or another viewer, and never makes
 * the engine buffer for it: it skips ahead.
 */
export class Viewer {
  readonly history: number
  claim: { size: PaneSize; rank: SizeRank; at: number } | null = null
  stalled = false
  readonly #watch: number
  readonly #send: (frame: PaneFrame) => void
  #unacknowledged = 0
  #allowance = HIGH_WATER_BYTES

  constructor(watch: number, history: number, send: (frame: PaneFrame) => void) {
    this.#watch = watch
    this.history = history
    this.#send = send
  }

  snapshot({ cols, rows, data }: Snapshot, live: boolean): void {
    if (this.stalled) return
    // A large snapshot must not itself count as falling behind.
    this.#allowance = HIGH_WATER_BYTES + data.length
    this.#deliver({
      type: 'snapshot',
      watch: this.#watch,
      cols,
      rows,
      live,
      data: new Uint8Array(data),
    })
  }

  output(data: Uint8Array): void {
    if (!this.stalled) this.#deliver({ type: 'output', watch: this.#watch, data })
  }

  /** True if it has caught up after a stall, and now needs a snapshot. */
  acknowledge(bytes: number): boolean {
    this.#unacknowledged = Math.max(0, this.#unacknowledged - bytes)
    if (!this.stalled || this.#unacknowledged > LOW_WATER_BYTES) return false
    this.stalled = false
    return true
  }

  #deliver(frame: PaneFrame): void {
    this.#unacknowledged += frame.data.length
    this.stalled = this.#unacknowledged > this.#allowance
    this.#send(frame)
  }
}

/** The size that the highest-ranking view asked for, and among equals the latest. */
export function winningSize(viewers: Iterable<Viewer>): PaneSize | null {
  const claims = [...viewers].flatMap((viewer) => viewer.claim ?? [])
  const focus = claims.filter((claim) => claim.rank === 'focus')
  return (focus.length > 0 ? focus : claims).sort((a, b) => b.at - a.at)[0]?.size ?? null
}
