import { readFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import type { Link } from '#shared/protocol/frames'
import { withPulse } from '#shared/protocol/pulse'
import { isRefusal, Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import type { Home } from '../engine/home'
import { connectToEngine } from '../engine/server/socket-link'

/** Longer than a loaded machine holds an engine up, and short enough to be still wondering why. */
const SILENCE_MS = 8000
const AGAIN_MS = 100

/**
 * An engine in another process, which may freeze. Its links are then closed, so that the window
 * says so and takes no keys for panes that it cannot show, and none is given until it is back.
 */
export class OutsideEngine {
  readonly #home: Home
  #frozen: Refusal | null = null

  constructor(home: Home) {
    this.#home = home
  }

  async connect(): Promise<Link> {
    if (this.#frozen) throw this.#frozen
    const connecting = connectToEngine(this.#home)
    const link = await new Promise<Link>((resolve, reject) => {
      const answered = patience(SILENCE_MS, () => {
        reject(this.#fallSilent())
        connecting.then((late) => late.close()).catch(() => {})
      })
      connecting.then(resolve, reject).finally(answered)
    })
    return withPulse(link, SILENCE_MS, () => this.#fallSilent())
  }

  #fallSilent(): Refusal {
    if (this.#frozen) return this.#frozen
    this.#frozen = new Refusal(
      'failed',
      `Its process${this.#pid()} is stopped or stuck. If you end it, this window takes over.`,
    )
    void this.#awaitChange()
    return this.#frozen
  }

  /** A connection that waits is answered when the engine goes on, and refused when it ends. */
  async #awaitChange(): Promise<void> {
    const unanswered = (): Promise<boolean> =>
      connectToEngine(this.#home).then(
        (link) => {
          link.close()
          return false
        },
        (error: unknown) => isRefusal(error, 'failed'),
      )
    while (await unanswered()) await delay(AGAIN_MS)
    this.#frozen = null
  }

  #pid(): string {
    try {
      return `, ${Number.parseInt(readFileSync(this.#home.runFile('engine.pid'), 'utf8'), 10)},`
    } catch {
      return ''
    }
  }
}
