import { between, carried, type Jump, jumpsBefore, type Look } from './jumps'
import { type Cancel, later, steadyNow } from './timer'

/** Nothing announces a jump, so one timer looks for it. This is how soon one is noticed. */
export const LOOK_EVERY_MS = 2000
/** More than a laptop sleeps within the longest wait that is carried over them. */
const JUMPS_KEPT = 100

/**
 * Tells the time in which Muster ran from the time that it was stopped for, by the machine's sleep
 * or a freeze, and from a change of the wall clock. Until it is watched it knows of no jump.
 */
export class Clock {
  readonly #read: () => Look
  readonly #listeners = new Set<(jump: Jump) => void>()
  #jumps: Jump[] = []
  #last: Look | null = null
  #watchedSince = 0
  #stoppedMs = 0

  constructor(read: () => Look) {
    this.#read = read
  }

  /** Oldest first. */
  get jumps(): Jump[] {
    return this.#jumps
  }

  /** `earlier` are the jumps that another process saw before. */
  watch(earlier: Jump[] = []): Cancel {
    this.#last = this.#read()
    this.#watchedSince = this.#last.wall
    this.#jumps = earlier
    let cancel: Cancel
    const beat = (): void => {
      this.#look()
      cancel = later(LOOK_EVERY_MS, beat)
    }
    beat()
    return () => {
      cancel()
      this.#last = null
      this.#jumps = []
    }
  }

  onJump(listener: (jump: Jump) => void): Cancel {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Milliseconds from an arbitrary start, which pass only while this process runs. */
  running(): number {
    return this.#look().steady - this.#stoppedMs
  }

  /** Moves a past time of day over the jumps since, so that a wait counted from it leaves them out. */
  carry(at: number): number {
    const { wall } = this.#look()
    if (!this.#last) return at
    // A time that is yet to come was noted before the clock was set back, with nobody watching.
    return carried(at, this.#jumps, wall) ?? carried(this.#watchedSince, this.#jumps, wall) ?? wall
  }

  /** By how much a deadline that was set at this past time of day has to move. */
  jumpedSince(at: number): number {
    return this.carry(at) - at
  }

  /** How long Muster has run since a past time of day. */
  since(at: number): number {
    const carriedAt = this.carry(at)
    return this.#look().wall - carriedAt
  }

  /** Orders two past times of day, also if the clock was set back between them. */
  readonly compare = (a: number, b: number): number => {
    const { wall } = this.#look()
    if (!this.#jumps.some(({ ms }) => ms < 0)) return a - b
    const stretch = (at: number): number => jumpsBefore(at, this.#jumps, wall) ?? this.#jumps.length
    return stretch(a) - stretch(b) || a - b
  }

  /** Every answer looks first, since an overdue timer may ask before the beat has come. */
  #look(): Look {
    const [last, next] = [this.#last, this.#read()]
    if (!last) return next
    const { ranMs, jump } = between(last, next, LOOK_EVERY_MS)
    this.#last = next
    this.#stoppedMs += next.steady - last.steady - ranMs
    if (jump) {
      this.#jumps = [...this.#jumps, jump].slice(-JUMPS_KEPT)
      // Later, so that nobody is called in the middle of a question of their own.
      later(0, () => {
        for (const listener of [...this.#listeners]) listener(jump)
      })
    }
    return next
  }
}

/** This process's. The engine and the page each watch theirs. */
export const clock = new Clock(() => ({ wall: Date.now(), steady: steadyNow() }))
