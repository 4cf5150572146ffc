import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '#shared/refusal'
import type { Finding } from './checks'
import { Broken } from './fault'

/** Longer than any wait of the product's own, of which a boot's is the longest. It only catches a hang. */
export const PATIENCE_MS = 100_000

/** Looks get rarer, so that a slow recovery is not slowed by them. */
const LOOK_MS = { first: 20, most: 250 }

export const UNUSABLE = 'the product can be used'

/** Waits until `look` finds nothing wrong. An error from it counts as a finding that may pass. */
export async function until(look: () => Promise<Finding[]> | Finding[]): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS
  for (let pause = LOOK_MS.first; ; pause = Math.min(pause * 1.3, LOOK_MS.most)) {
    const findings = await within(PATIENCE_MS, Promise.resolve().then(look)).catch(
      (error): Finding[] => [{ invariant: UNUSABLE, evidence: messageOf(error), final: false }],
    )
    const worst = findings.find(({ final }) => final) ?? findings[0]
    if (!worst) return
    if (worst.final || performance.now() > deadline)
      throw new Broken(worst.invariant, worst.evidence)
    await sleep(pause)
  }
}

export async function within<T>(ms: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`No answer came in ${ms / 1000} s.`)), ms)
  })
  try {
    return await Promise.race([work, late])
  } finally {
    clearTimeout(timer)
  }
}
