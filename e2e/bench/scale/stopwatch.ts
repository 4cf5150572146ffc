import { z } from 'zod'
import type { BenchWindow } from '../window'

const GIVE_UP_MS = 60_000

/**
 * Waits in the page for the end of the first frame in which an expression holds, and gives that
 * time in ms since 1970.
 */
export async function untilHolds(window: BenchWindow, expression: string): Promise<number> {
  const waiting = `(async () => {
    const began = performance.now()
    do {
      if (performance.now() - began > ${GIVE_UP_MS})
        throw new Error(${JSON.stringify(`Gave up waiting for ${expression}`)})
      await new Promise(requestAnimationFrame)
    } while (!(${expression}))
    await new Promise((resolve) => setTimeout(resolve))
    return performance.timeOrigin + performance.now()
  })()`
  return z.number().parse(await window.devTools.evaluate(waiting))
}

/** Milliseconds from a user's action until the frame in which an expression first holds. */
export async function timeUntil(
  window: BenchWindow,
  act: () => Promise<unknown>,
  expression: string,
): Promise<number> {
  const now = 'performance.timeOrigin + performance.now()'
  const began = z.number().parse(await window.devTools.evaluate(now))
  const [ended] = await Promise.all([untilHolds(window, expression), act()])
  return ended - began
}
