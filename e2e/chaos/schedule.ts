import type { Fault, Host } from './fault'
import { Random } from './random'

/** What an agent is in the midst of when the fault lands. */
const PARTS = ['work', 'request', 'decision', 'delivery', 'mail'] as const
export type Part = (typeof PARTS)[number]

/** The engine announces these as it gets to them, so a fault can be timed by each. */
const CUES: readonly Part[] = ['request', 'delivery', 'mail']

/** From the cue to the strike. Most gaps in which a crash does harm are a few milliseconds wide. */
const DELAYS_MS = [0, 0, 1, 2, 4, 8, 15, 30, 60, 120, 250]

export interface Plan {
  /** Counted from 1. */
  number: number
  fault: Fault
  host: Host
  /** One for each agent, in order. */
  parts: Part[]
  /** Null strikes as the parts are set going. */
  cue: Part | null
  delayMs: number
  random: Random
}

/**
 * The first `count` rounds of a seed. They are dealt from decks that hold each kind once, so any
 * run meets the kinds evenly, and a longer run begins as a shorter one does.
 */
export function schedule(seed: number, count: number, faults: Fault[], agents: number): Plan[] {
  const root = new Random(seed)
  const decks = Array.from({ length: Math.ceil(count / faults.length) }, (_, deck) =>
    deal(faults, root.fork(`deck ${deck}`)),
  )
  return decks
    .flat()
    .slice(0, count)
    .map((card, index) => {
      const random = root.fork(index + 1)
      const parts = random.shuffle(PARTS).slice(0, agents)
      const cue = random.pick([null, ...parts.filter((part) => CUES.includes(part))])
      return { ...card, number: index + 1, parts, cue, delayMs: random.pick(DELAYS_MS), random }
    })
}

/** Those under `serve` go first, since each change of host costs a new window. */
function deal(faults: Fault[], random: Random): Pick<Plan, 'fault' | 'host'>[] {
  return random
    .shuffle(faults)
    .map((fault) => ({ fault, host: random.pick<Host>(fault.hosts ?? ['window', 'serve']) }))
    .sort((a, b) => a.host.localeCompare(b.host))
}
