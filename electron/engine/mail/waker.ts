/** A peer that goes back to sleep this often with its mail untouched is left asleep. */
export const MAX_FRUITLESS_WAKES = 3

interface Sleeper {
  asleep: boolean
  /** The messages that do not wake it from this sleep: they have asked already, or must not. */
  spent: Set<string>
  /** Wakes since the first in line was last another message, or new mail came. */
  fruitless: number
  mailAtLastWake: string
}

/** Decides when waiting mail wakes a peer. */
export class Waker {
  readonly #wake: (peer: string) => void
  readonly #sleepers = new Map<string, Sleeper>()

  constructor(wake: (peer: string) => void) {
    this.#wake = wake
  }

  /** To be told of every change of state. */
  observe(peer: string, asleep: boolean): void {
    const sleeper = this.#sleeper(peer)
    if (sleeper.asleep && !asleep) sleeper.spent.clear()
    sleeper.asleep = asleep
  }

  /** These messages do not end its current sleep, or the one that it is falling into. */
  disregard(peer: string, waiting: readonly string[]): void {
    const { spent } = this.#sleeper(peer)
    for (const id of waiting) spent.add(id)
  }

  /** For a sleeping peer. False if it has been given up on. */
  rouse(peer: string, waiting: readonly string[]): boolean {
    const sleeper = this.#sleeper(peer)
    if (waiting.every((id) => sleeper.spent.has(id))) return true
    const mail = `${waiting[0]} ${waiting.length}`
    if (mail !== sleeper.mailAtLastWake) sleeper.fruitless = 0
    if (sleeper.fruitless >= MAX_FRUITLESS_WAKES) return false
    sleeper.fruitless++
    sleeper.mailAtLastWake = mail
    this.disregard(peer, waiting)
    this.#wake(peer)
    return true
  }

  forget(peer: string): void {
    this.#sleepers.delete(peer)
  }

  #sleeper(peer: string): Sleeper {
    const fresh = { asleep: false, spent: new Set<string>(), fruitless: 0, mailAtLastWake: '' }
    const sleeper = this.#sleepers.get(peer) ?? fresh
    this.#sleepers.set(peer, sleeper)
    return sleeper
  }
}
