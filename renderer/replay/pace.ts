import { type Clip, MAX_IDLE_MS } from '#shared/recording/clip'

/** Maps the clock's times to positions in a playing of a clip, in which pauses are short. */
export class Pace {
  readonly #times: number[]
  readonly #positions: number[] = []

  constructor({ frames, from, at, to }: Clip) {
    const times = new Set([from, at, to, ...frames.map((frame) => frame.at)])
    this.#times = [...times].sort((a, b) => a - b)
    let position = 0
    for (const [index, time] of this.#times.entries()) {
      position += Math.min(time - (this.#times[index - 1] ?? time), MAX_IDLE_MS)
      this.#positions.push(position)
    }
  }

  get length(): number {
    return this.#positions.at(-1) ?? 0
  }

  positionOf(time: number): number {
    return convert(time, this.#times, this.#positions)
  }

  timeAt(position: number): number {
    return convert(position, this.#positions, this.#times)
  }
}

function convert(value: number, from: number[], to: number[]): number {
  const index = Math.max(countUpTo(from, value) - 1, 0)
  const [low = 0, high] = from.slice(index, index + 2)
  const [start = 0, end = 0] = to.slice(index, index + 2)
  if (high === undefined || value <= low) return start
  return start + ((value - low) / (high - low)) * (end - start)
}

/** How many of these rising numbers are at most the value. */
export function countUpTo(rising: number[], value: number): number {
  let [low, high] = [0, rising.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((rising[middle] ?? 0) <= value) low = middle + 1
    else high = middle
  }
  return low
}
