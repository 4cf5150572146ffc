import { Alarm } from '#shared/time/alarm'
import type { Bedtime } from './bedtime'
import type { Run } from './runs'

/** A pane that keeps drawing is looked at no more often than this. */
const OUTPUT_PAUSE_MS = 1000
/** Background work can end without an event or a sign in the pane. */
const RECHECK_MS = 60_000

interface VigilParts {
  bedtime(): Bedtime | null
  /** Never rejects. */
  putToSleep(cause: Bedtime['cause'], stillWanted: () => boolean): Promise<void>
}

/** Watches one running agent for the moment when it may sleep. Until its bedtime, it is one timer. */
export class Vigil {
  readonly #run: Run
  readonly #parts: VigilParts
  readonly #alarm = new Alarm(() => this.consider())
  #stopListening = (): void => {}
  #busy = false
  #again = false

  constructor(run: Run, parts: VigilParts) {
    this.#run = run
    this.#parts = parts
    run.holding.signal.addEventListener('abort', () => this.#standDown())
  }

  /** Safe to call at any time. */
  consider(): void {
    this.#again = true
    if (this.#busy) return
    this.#busy = true
    queueMicrotask(async () => {
      while (this.#again && !this.#run.holding.signal.aborted) {
        this.#again = false
        await this.#step()
      }
      this.#busy = false
    })
  }

  async #step(): Promise<void> {
    const { pane, session, holding } = this.#run
    this.#standDown()
    const bedtime = this.#parts.bedtime()
    if (!bedtime || bedtime.at > Date.now()) return this.#alarm.set(bedtime?.at ?? null)

    // Before the look, so that nothing falls between it and the wait.
    this.#awaitChange()
    const obstacles = await Promise.all([pane.attached(), session.unsaved?.()]).catch(() => [true])
    if (obstacles.some(Boolean)) return
    const unchanged = (): boolean =>
      !holding.signal.aborted && this.#parts.bedtime()?.at === bedtime.at
    if (unchanged()) await this.#parts.putToSleep(bedtime.cause, unchanged)
  }

  #awaitChange(): void {
    const { pane } = this.#run
    this.#alarm.set(Date.now() + RECHECK_MS)
    const soon = (): void => {
      this.#stopListening()
      this.#alarm.set(Date.now() + OUTPUT_PAUSE_MS)
    }
    const listeners = [pane.onOutput(soon), pane.onDetach(soon)]
    this.#stopListening = () => {
      for (const stop of listeners.splice(0)) stop()
    }
  }

  #standDown(): void {
    this.#alarm.set(null)
    this.#stopListening()
  }
}
