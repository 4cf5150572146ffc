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
  /** It asks again at these events. */
  on?: EventName | EventName[]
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
  const events = [on ?? []].flat().join(' ')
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
    // A burst of events costs one more question, and not one each.
    let queued = false
    let latest = Promise.resolve()
    const refreshSoon = (): void => {
      if (queued) return
      queued = true
      latest = latest.then(() => {
        queued = false
        return refresh()
      })
    }
    const stops = events.split(' ').map((name) => client.on(name as EventName, refreshSoon))
    const timer = afterMs ? setTimeout(refresh, afterMs) : void refresh()
    return () => {
      shown = Number.POSITIVE_INFINITY
      clearTimeout(timer)
      for (const stop of stops) stop()
    }
  }, [client, key, events, afterMs])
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
