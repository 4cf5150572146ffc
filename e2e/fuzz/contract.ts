import { z } from 'zod'

/** What the rig asks of the process that runs one target. */
export const Job = z.object({
  target: z.string(),
  /** Of the first case. Each further one takes the next number. */
  seed: z.number(),
  /** Passes over the seeds whose input is small. */
  onlyLarge: z.boolean(),
  /** It ends at whichever of these comes first. */
  cases: z.number(),
  seconds: z.number(),
  /** CPU time, which other work on the machine does not use up. */
  caseCpuMs: z.number(),
  /** For a case that waits and uses no CPU. */
  caseWallMs: z.number(),
  /** Resident memory, at any moment. */
  memoryBytes: z.number(),
  /** What may be left after collecting garbage, over what was there after the first case. */
  retainedBytes: z.number(),
  dir: z.string(),
})
export type Job = z.infer<typeof Job>

export const Fault = z.object({
  kind: z.enum(['property', 'hang', 'memory', 'leak', 'crash']),
  detail: z.string(),
})
export type Fault = z.infer<typeof Fault>

/** The process writes one of these to its standard output, unless it crashes. */
export const Verdict = z.union([
  Fault,
  z.object({ cases: z.number(), slowest: z.object({ seed: z.number(), cpuMs: z.number() }) }),
])

/** In the job's folder, written before each case, so that they outlast any end. */
export const SEED_FILE = 'seed'
export const INPUT_FILE = 'input'
