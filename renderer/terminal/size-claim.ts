import type { PaneSize } from '#shared/pane'

/** Agents redraw on every resize, so a window that is being dragged must first come to rest. */
export const SETTLE_MS = 200

interface Claimant {
  peer: string
  mode: 'tile' | 'full'
  /** The size that would fill the view now; null while it has no room at all. */
  measure(): PaneSize | null
  /** Differs only after something that the owner did on purpose: a new window size or font. */
  conditions(): string
  claim(size: PaneSize): void
}

/** What each tile last asked for, so that scrolling back to it after a reflow changes nothing. */
const tileClaims = new Map<string, { conditions: string; size: PaneSize }>()

/** Decides when a view asks for a size: at first, and after deliberate changes have settled. */
export class SizeClaim {
  readonly #view: Claimant
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(view: Claimant) {
    this.#view = view
  }

  /** Claims now. A tile keeps its last size unless the conditions have changed since. */
  assert(): void {
    const { peer, mode, measure, conditions, claim } = this.#view
    const last = mode === 'tile' ? tileClaims.get(peer) : undefined
    const size = last?.conditions === conditions() ? last.size : measure()
    if (!size) return
    // Leaving the full view resizes the pane anyway, so the tile may then measure afresh.
    if (mode === 'full') tileClaims.delete(peer)
    else tileClaims.set(peer, { conditions: conditions(), size })
    claim(size)
  }

  assertOnceSettled(): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.assert(), SETTLE_MS)
  }

  /** Lets a tile give up the size that it has kept. */
  renew(): void {
    tileClaims.delete(this.#view.peer)
    this.assertOnceSettled()
  }

  dispose(): void {
    clearTimeout(this.#timer)
  }
}
