import { useEffect, useEffectEvent, useState } from 'react'
import type { Client } from '#shared/protocol/client'
import type { EventName } from '#shared/protocol/events'
import { messageOf } from '#shared/refusal'
import { useClient } from '../bridge'

export interface Answer<T> {
  value?: T
  error?: string
}

interface QueryOptions {
  /** It asks again at this event. */
  on?: EventName
  /** For a key that changes as the owner types. */
  afterMs?: number
}

/** The latest answer, and whether it is the one for `key`. With a null key, nothing is asked. */
export function useLatestAnswer<T>(
  key: string | null,
  ask: (client: Client) => Promise<T>,
  { on, afterMs }: QueryOptions = {},
): Answer<T> & { fresh: boolean } {
  const client = useClient()
  const [answer, setAnswer] = useState<Answer<T> & { key: string }>()
  const askNow = useEffectEvent(ask)
  useEffect(() => {
    if (!client || key === null) return
    let [asked, shown] = [0, 0]
    const refresh = async (): Promise<void> => {
      const turn = ++asked
      const next = await askNow(client).then(
        (value) => ({ key, value }),
        (error: unknown) => ({ key, error: messageOf(error) }),
      )
      if (turn < shown) return
      shown = turn
      setAnswer(next)
    }
    const stop = on && client.on(on, refresh)
    const timer = afterMs ? setTimeout(refresh, afterMs) : void refresh()
    return () => {
      shown = Number.POSITIVE_INFINITY
      clearTimeout(timer)
      stop?.()
    }
  }, [client, key, on, afterMs])
  return { ...answer, fresh: answer?.key === key }
}

/** An answer for another `key` is never shown. */
export function useQuery<T>(
  key: string | null,
  ask: (client: Client) => Promise<T>,
  options?: QueryOptions,
): Answer<T> {
  const answer = useLatestAnswer(key, ask, options)
  return answer.fresh ? answer : {}
}

/** Asks again whenever prompts change. */
export function usePromptQuery<T>(key: string, ask: (client: Client) => Promise<T>): Answer<T> {
  return useQuery(key, ask, { on: 'prompts.changed' })
}
