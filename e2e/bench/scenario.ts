import type { Sandbox } from '../harness/sandbox'

/** One line of the table. It is met if `muster / baseline` is at most `target`. */
export interface Reading {
  name: string
  /** Such as `ms`, `MB` or `% core`. */
  unit: string
  muster: number
  baseline: number
  /** What the baseline is, in a word or two. */
  against: string
  target: number
}

export interface Rig {
  /** A few peers and samples, which shows that the benchmark runs and measures nothing. */
  small: boolean
  /** The size of a fleet. */
  peers: number
  /** A new one, with a scripted model and a display of its own. It ends with the scenario. */
  sandbox(): Promise<Sandbox>
  /** Waits for the work of starting to die down. */
  settle(ms?: number): Promise<void>
  /** Progress and detail, on stderr. */
  report(text: string): void
}

export interface Scenario {
  /** The readings that it gives. */
  names: readonly string[]
  /** May leave out the readings that are not `wanted`. */
  run(rig: Rig, wanted: ReadonlySet<string>): Promise<Reading[]>
}

/** By nearest rank, so it is always one of the samples. */
export function percentile(samples: readonly number[], share: number): number {
  const value = samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1]
  if (value === undefined) throw new Error('There are no samples.')
  return value
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5)
}

/** Samples each side in turn, and rotates who goes first, so that drift favours none. */
export async function interleave<Side extends string, Sample>(
  rounds: number,
  sides: Record<Side, () => Promise<Sample>>,
): Promise<Record<Side, Sample[]>> {
  const names = Object.keys(sides) as Side[]
  const samples = {} as Record<Side, Sample[]>
  for (const name of names) samples[name] = []
  for (let round = 0; round < rounds; round++) {
    const first = round % names.length
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      samples[name].push(await sides[name]())
    }
  }
  return samples
}
