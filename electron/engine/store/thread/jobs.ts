import { backUp, check, contentsOf } from './copies'
import { merge, stage } from './restore'
import { legibleRoster } from './salvage'

/** The work on whole databases. The engine keeps its bundle in memory, so it imports no library. */
export const JOBS = { backUp, check, contentsOf, legibleRoster, stage, merge }
export type Jobs = typeof JOBS

export type RunJob = <J extends keyof Jobs>(
  job: J,
  ...args: Parameters<Jobs[J]>
) => Promise<ReturnType<Jobs[J]>>

export type Answer = { value: unknown } | { problem: string; kind: 'damage' | 'full' | 'other' }
