import { type EventEmitter, once } from 'node:events'
import { Refusal } from '#shared/refusal'

/** Tests the condition at each `change`. False if the time runs out first; throws on `closing`. */
export async function until(
  source: EventEmitter<{ change: [] }>,
  condition: () => boolean,
  ms: number,
  closing: AbortSignal,
): Promise<boolean> {
  const patience = new AbortController()
  const timer = setTimeout(() => patience.abort(), ms)
  const signal = AbortSignal.any([closing, patience.signal])
  try {
    while (!condition() && !signal.aborted) await once(source, 'change', { signal }).catch(() => {})
  } finally {
    clearTimeout(timer)
  }
  if (closing.aborted) throw new Refusal('failed', 'The peer ended first.')
  return condition()
}
