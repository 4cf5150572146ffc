import { type EventEmitter, once } from 'node:events'
import { Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'

/** Tests the condition at each `change`. False if the time runs out first; throws on `closing`. */
export async function until(
  source: EventEmitter<{ change: [] }>,
  condition: () => boolean,
  ms: number,
  closing: AbortSignal,
): Promise<boolean> {
  const timeUp = new AbortController()
  const stopWaiting = patience(ms, () => timeUp.abort())
  const signal = AbortSignal.any([closing, timeUp.signal])
  try {
    while (!condition() && !signal.aborted) await once(source, 'change', { signal }).catch(() => {})
  } finally {
    stopWaiting()
  }
  if (closing.aborted) throw new Refusal('failed', 'The peer ended first.')
  return condition()
}
