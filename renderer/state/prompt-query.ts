import { useEffect, useEffectEvent, useState } from 'react'
import type { Client } from '#shared/protocol/client'
import { messageOf } from '#shared/refusal'
import { useClient } from '../bridge'

interface Answer<T> {
  value?: T
  error?: string
}

/** Asks again whenever prompts change. An answer for another `key` is never shown. */
export function usePromptQuery<T>(key: string, ask: (client: Client) => Promise<T>): Answer<T> {
  const client = useClient()
  const [answer, setAnswer] = useState<Answer<T> & { key: string }>()
  const askNow = useEffectEvent(ask)
  useEffect(() => {
    if (!client) return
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
    const stop = client.on('prompts.changed', refresh)
    void refresh()
    return () => {
      shown = Number.POSITIVE_INFINITY
      stop()
    }
  }, [client, key])
  return answer?.key === key ? answer : {}
}
