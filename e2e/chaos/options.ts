import { parseArgs } from 'node:util'
import type { Fault } from './fault'

const DEFAULT_FAULTS = 50
/** Each has a window and three agents, which take over a gigabyte. */
const MOST_FLEETS = 8
const LARGEST = 10_000

export const USAGE =
  'usage: npm run chaos -- [--seed N] [--faults N] [--only KIND[,KIND]] [--from N] [--fleets N]'

export interface Options {
  seed: number
  /** The numbers of the first and the last fault. */
  from: number
  to: number
  fleets: number
  faults: Fault[]
}

/** Throws an error that names the cause. */
export function parseOptions(args: string[], known: Fault[], newSeed: number): Options {
  const text = { type: 'string' } as const
  const options = {
    seed: text,
    faults: text,
    from: text,
    fleets: text,
    only: { ...text, multiple: true },
  } as const
  const { values } = parseArgs({ args, options })
  const whole = (
    name: Exclude<keyof typeof values, 'only'>,
    least: number,
    most = LARGEST,
  ): number | undefined => {
    const given = values[name]
    if (given === undefined) return undefined
    if (/^\d+$/.test(given) && Number(given) >= least && Number(given) <= most) return Number(given)
    throw new Error(`--${name} takes a whole number from ${least} to ${most}, not "${given}".`)
  }
  const kinds = known.map(({ kind }) => kind)
  const only = values.only?.flatMap((list) => list.split(',')) ?? kinds
  const unknown = only.find((kind) => !kinds.includes(kind))
  if (unknown !== undefined)
    throw new Error(`There is no fault "${unknown}". The kinds are: ${kinds.join(', ')}.`)
  const from = whole('from', 1) ?? 1
  return {
    seed: whole('seed', 0, Number.MAX_SAFE_INTEGER) ?? newSeed,
    from,
    to: from - 1 + (whole('faults', 1) ?? DEFAULT_FAULTS),
    fleets: whole('fleets', 1, MOST_FLEETS) ?? 1,
    faults: known.filter(({ kind }) => only.includes(kind)),
  }
}
