import { INTERVAL_MS, waitAfterChange } from './rotation'

interface ScheduleParts {
  /** When the latest backup was made, or 0. */
  lastAt(): number
  /** False if it should be tried again. */
  backUp(): Promise<boolean>
}

/** Has a timer only while there is a change that no backup holds. */
export class Schedule {
  readonly #parts: ScheduleParts
  #timer: NodeJS.Timeout | undefined
  #closed = false

  constructor(parts: ScheduleParts) {
    this.#parts = parts
  }

  changed(): void {
    if (!this.#timer) this.#set(waitAfterChange(this.#parts.lastAt(), Date.now()))
  }

  /** True if a backup is overdue, as it is for an engine that never runs for long. */
  close(): boolean {
    this.#closed = true
    clearTimeout(this.#timer)
    return this.#timer !== undefined && Date.now() - this.#parts.lastAt() >= INTERVAL_MS
  }

  #set(ms: number): void {
    if (this.#closed) return
    clearTimeout(this.#timer)
    this.#timer = setTimeout(async () => {
      this.#timer = undefined
      const done = await this.#parts.backUp()
      // A change that came meanwhile was timed from the backup before this one.
      if (!done || this.#timer) this.#set(INTERVAL_MS)
    }, ms).unref()
  }
}
