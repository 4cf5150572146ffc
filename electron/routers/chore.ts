import { chore as repeated } from '#shared/chore'
import { messageOf } from '#shared/refusal'
import { logRarely } from './log'

/** A router never gives up on its work. `what` follows "Cannot". */
export function chore(what: string, job: () => Promise<void>): () => void {
  return repeated(job, (error) => {
    logRarely(`Cannot ${what} yet: ${messageOf(error)}`)
    return true
  })
}
