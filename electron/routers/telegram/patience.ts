import { setTimeout as sleep } from 'node:timers/promises'
import type { Transformer } from 'grammy/web'
import { codeOf } from '#shared/refusal'
import { log } from '../log'

const PAUSES = { firstMs: 1000, longestMs: 30_000 }
/** Another program polls the same bot, or it has a webhook. */
const CONFLICT = 409

/** The library's own error says only that the request failed, since its cause names the token. */
function causeOfFailure(error: unknown): string {
  const inner = error instanceof Error && 'error' in error ? error.error : error
  return (inner instanceof Error && codeOf(inner.cause)) || 'no answer'
}

/**
 * Tries each call until Telegram has judged it. A `retry_after` holds back every call but the
 * poll. `trouble` hears what is wrong with the line, and null once it works.
 */
export function patiently(trouble: (words: string | null) => void): Transformer {
  const quietUntil = { poll: 0, rest: 0 }
  return async (call, method, payload) => {
    const lane = method === 'getUpdates' ? 'poll' : 'rest'
    for (let pause = PAUSES.firstMs; ; pause = Math.min(pause * 2, PAUSES.longestMs)) {
      while (quietUntil[lane] > performance.now()) await sleep(quietUntil[lane] - performance.now())
      const reply = await call(method, payload).catch(causeOfFailure)
      const refusal = typeof reply === 'string' || reply.ok ? null : reply
      const seconds = refusal?.parameters?.retry_after
      if (seconds !== undefined) {
        log(`Telegram asks to wait ${seconds} s.`)
        quietUntil[lane] = Math.max(quietUntil[lane], performance.now() + seconds * 1000)
        continue
      }
      const status = refusal?.error_code ?? 200
      if (typeof reply !== 'string' && status < 500 && status !== CONFLICT && status !== 429) {
        trouble(null)
        return reply
      }
      trouble(`Cannot reach Telegram (${refusal?.description ?? reply}). Trying again.`)
      await sleep(pause)
    }
  }
}
