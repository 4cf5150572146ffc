import { EventEmitter } from 'node:events'
import type { PaneAccess, ScreenDialog } from '#adapters/contract'
import { isSame } from './steps'

/** How soon after output the screen is read. A pane that streams costs one look in this time. */
const LOOK_MS = { usual: 1000, eager: 50 }

interface LookoutParts {
  pane: PaneAccess
  read(screen: string): ScreenDialog | null
  /** Somebody waits for the next change. */
  eager(): boolean
}

/**
 * Knows which dialog a pane shows, and since when. It looks only after output or when asked to.
 * Stillness is the dialog's own, because a spinner beside it can write for as long as it is up.
 */
export class Lookout extends EventEmitter<{ change: [] }> {
  dialog: ScreenDialog | null = null
  /** Changes whenever the dialog does, or its cursor. */
  pose = ''
  readonly #parts: LookoutParts
  readonly #stopListening: () => void
  #shownAt = performance.now()
  #posedAt = this.#shownAt
  #lookedAt = this.#shownAt
  #next: { at: number; timer: NodeJS.Timeout } | null = null
  #closed = false

  constructor(parts: LookoutParts) {
    super()
    this.#parts = parts
    this.#stopListening = parts.pane.onOutput(() =>
      this.lookIn(parts.eager() ? LOOK_MS.eager : LOOK_MS.usual),
    )
    this.lookIn(0)
  }

  /** How long the latest look had seen this dialog, or none. */
  get shownMs(): number {
    return this.#lookedAt - this.#shownAt
  }

  get restedMs(): number {
    return this.#lookedAt - this.#posedAt
  }

  async look(): Promise<void> {
    const screen = await this.#parts.pane.screen()
    if (this.#closed) return
    const dialog = this.#parts.read(screen)
    const pose = JSON.stringify([dialog?.wording, dialog?.options])
    this.#lookedAt = performance.now()
    if (!isSame(this.dialog, dialog) || this.dialog?.armed !== dialog?.armed)
      this.#shownAt = this.#lookedAt
    if (pose !== this.pose) this.#posedAt = this.#lookedAt
    this.dialog = dialog
    this.pose = pose
    this.emit('change')
  }

  /** Looks in this time at the latest. */
  lookIn(ms: number): void {
    const at = performance.now() + ms
    if (this.#closed || (this.#next && this.#next.at <= at)) return
    clearTimeout(this.#next?.timer)
    const timer = setTimeout(() => {
      this.#next = null
      // A look fails while the pane's client is being replaced.
      this.look().catch(() => this.lookIn(LOOK_MS.usual))
    }, ms)
    this.#next = { at, timer }
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#next?.timer)
    this.#stopListening()
  }
}
