import type { Run } from '../lifecycle/runs'
import type { Entry } from './entry'

/** It holds nothing that a sender chose, and to a shell it is a comment. */
export const NOTICE = '# You have new mail. Read it with: muster mailbox claim'

/** Mail that comes together gets one notice. */
const GATHER_MS = 300
/** The owner counts as typing for this long after a key. */
const TYPING_MS = 5000

/** Tells one running program that it has mail. */
export class Doorbell {
  readonly #run: Run
  readonly #queued: () => Entry[]
  #announced = new Set<string>()
  #timer: NodeJS.Timeout | undefined

  /** `queued` gives what it could claim now, or nothing if it wants no notice. */
  constructor(run: Run, queued: () => Entry[]) {
    this.#run = run
    this.#queued = queued
    run.holding.signal.addEventListener('abort', () => clearTimeout(this.#timer))
  }

  nudge(): void {
    if (this.#timer || this.#run.holding.signal.aborted || this.#news().length === 0) return
    const typing = this.#run.pane.lastTypedAt + TYPING_MS - Date.now()
    this.#timer = setTimeout(() => void this.#ring(), Math.max(GATHER_MS, typing))
  }

  /** A message whose lease has run out is news again. */
  #news(): string[] {
    const ids = this.#queued().map(({ id }) => id)
    this.#announced = new Set(ids.filter((id) => this.#announced.has(id)))
    return ids.filter((id) => !this.#announced.has(id))
  }

  async #ring(): Promise<void> {
    const { pane, holding } = this.#run
    try {
      await pane.withKeyboard(async (keyboard) => {
        if (holding.signal.aborted || Date.now() - pane.lastTypedAt < TYPING_MS) return
        const news = this.#news()
        for (const id of news) this.#announced.add(id)
        if (news.length > 0) await keyboard.submit(NOTICE)
      })
    } catch (error) {
      if (!holding.signal.aborted) console.error('Cannot paste a notice of mail:', error)
    }
    this.#timer = undefined
    this.nudge()
  }
}
