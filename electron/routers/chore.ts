import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { logRarely } from './log'

const RETRY_MS = 3000

/**
 * Work that brings something up to date. It gives the way to ask for it: any number of asks during
 * one run cost one more, and a run that fails is tried again.
 */
export function chore(what: string, job: () => Promise<void>): () => void {
  const turns = new Serial()
  let asked = false
  const ask = (): void => {
    if (asked) return
    asked = true
    void turns.run(async () => {
      asked = false
      await job().catch(async (error: unknown) => {
        logRarely(`Cannot ${what} yet: ${messageOf(error)}`)
        await sleep(RETRY_MS)
        ask()
      })
    })
  }
  return ask
}
