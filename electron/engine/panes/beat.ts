/** A timer can fire this much before its time, and the same beat must not come twice. */
const EARLY_MS = 2

/**
 * Runs jobs together, at a steady pace, and only while there are any. Fifty panes that each kept a
 * timer would wake the engine, and have the window draw, fifty times as often.
 */
export class Beat {
  readonly #ms: number
  readonly #jobs = new Set<() => void>()
  #timer: NodeJS.Timeout | null = null

  constructor(ms: number) {
    this.#ms = ms
  }

  /** Runs the job once at the next beat, however often it is given until then. */
  next(job: () => void): void {
    this.#jobs.add(job)
    if (this.#timer) return
    const wait = this.#ms - ((performance.now() + EARLY_MS) % this.#ms) + EARLY_MS
    this.#timer = setTimeout(() => this.#run(), wait).unref()
  }

  #run(): void {
    const jobs = [...this.#jobs]
    this.#jobs.clear()
    this.#timer = null
    for (const job of jobs) job()
  }
}

/** For output that nobody waits for. It is just quick enough for each step of a 10 Hz spinner. */
export const outputBeat = new Beat(90)
