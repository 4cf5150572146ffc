/** Random choices that follow from a seed alone. */
export class Dice {
  #state: number

  constructor(seed: number) {
    this.#state = seed | 0
  }

  /** From 0 up to, but without, `bound`. */
  below(bound: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * bound)
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0
  }

  /** Up to `most`, with each order of magnitude about as likely as the next. */
  size(most: number): number {
    return this.below(Math.min(most + 1, 2 ** (1 + this.below(Math.log2(most + 1) + 1))))
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T
  }

  /** At least one. */
  some<T>(most: number, make: (index: number) => T): T[] {
    return Array.from({ length: 1 + this.size(most - 1) }, (_, index) => make(index))
  }

  bytes(most: number): Buffer {
    return Buffer.from(this.some(most, () => this.below(256)))
  }

  /** The same bytes, cut anywhere. */
  split(bytes: Buffer, most = 40): Buffer[] {
    const ends = this.some(most, () => this.below(bytes.length + 1)).sort((a, b) => a - b)
    return [...ends, bytes.length].map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end))
  }
}
