import type { Run } from '../lifecycle/runs'
import type { Entry } from './entry'

/** It holds nothing that a sender chose, and to a shell it is a comment. */
export const NOTICE = '# You have new mail. Read it with: muster mailbox claim'

/** Mail that comes together gets one notice. */
const GATHER_MS = 300

/** Tells one running program that it has mail. */
export class Doorbell {
  readonly #run: Run
  readonly #queued: () => Entry[]
  #announced = new Set<string>()
  #timer: NodeJS.Timeout | undefined
  #stopWaiting: (() => void) | undefined

  /** `queued` gives what it could claim now, or nothing if it wants no notice. */
  constructor(run: Run, queued: () => Entry[]) {
    this.#run = run
    this.#queued = queued
    run.holding.signal.addEventListener('abort', () => this.#rest())
  }

  nudge(): void {
    if (this.#over || this.#news().length === 0) return
    this.#timer ??= setTimeout(() => {
      this.#ring().catch((error) => this.#over || console.error('Cannot announce mail:', error))
    }, GATHER_MS)
  }

  get #over(): boolean {
    return this.#run.holding.signal.aborted
  }

  /** A message whose lease has run out is news again. */
  #news(): string[] {
    const ids = this.#queued().map(({ id }) => id)
    this.#announced = new Set(ids.filter((id) => this.#announced.has(id)))
    return ids.filter((id) => !this.#announced.has(id))
  }

  /** Its Enter must not send a line of the owner's, and an attached terminal's keys go unseen. */
  async #ring(): Promise<void> {
    const { pane } = this.#run
    this.#rest()
    const again = (): void => this.nudge()
    const stops = [pane.onDetach(again), pane.onOutput(again)]
    this.#stopWaiting = () => {
      for (const stop of stops) stop()
    }
    if (pane.midLine || (await pane.attached())) return
    await pane.withKeyboard(async (keyboard) => {
      if (this.#over || pane.midLine) return
      const news = this.#news()
      for (const id of news) this.#announced.add(id)
      this.#rest()
      if (news.length > 0) await keyboard.submit(NOTICE)
    })
  }

  #rest(): void {
    clearTimeout(this.#timer)
    this.#stopWaiting?.()
    this.#timer = undefined
    this.#stopWaiting = undefined
  }
}
