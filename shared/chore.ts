import { Serial } from './serial'
import { later } from './time/timer'

const RETRY_MS = 3000

/**
 * Work that brings something up to date. It gives the way to ask for it: any number of asks during
 * one run cost one more. A run that fails is tried again if `failed` says so.
 */
export function chore(job: () => Promise<void>, failed: (error: unknown) => boolean): () => void {
  const turns = new Serial()
  let asked = false
  const ask = (): void => {
    if (asked) return
    asked = true
    void turns.run(async () => {
      asked = false
      await job().catch(async (error: unknown) => {
        if (!failed(error)) return
        await new Promise<void>((resolve) => later(RETRY_MS, resolve))
        ask()
      })
    })
  }
  return ask
}
