import { createHash } from 'node:crypto'

/** Choices that a seed fixes. Each is a hash of the seed and its number. */
export class Random {
  readonly #seed: string
  #drawn = 0

  constructor(seed: number | string) {
    this.#seed = String(seed)
  }

  /** A stream of its own, so that how much one user draws moves nobody else's choices. */
  fork(label: number | string): Random {
    return new Random(`${this.#seed}/${label}`)
  }

  /** A whole number from `min` to `max`, both included. */
  int(min: number, max: number): number {
    const digest = createHash('sha256')
      .update(`${this.#seed}#${this.#drawn++}`)
      .digest()
    return min + (digest.readUIntBE(0, 6) % (max - min + 1))
  }

  pick<T>(choices: readonly T[]): T {
    if (choices.length === 0) throw new Error('There is nothing to pick from.')
    return choices[this.int(0, choices.length - 1)] as T
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items]
    return items.flatMap(() => left.splice(this.int(0, left.length - 1), 1))
  }
}
