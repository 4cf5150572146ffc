import { useEffect, useEffectEvent, useState } from 'react'
import type { Client } from '#shared/protocol/client'
import { messageOf } from '#shared/refusal'
import { useClient } from '../bridge'

export interface Reading<T> {
  value: T | null
  error: string | null
  /** There is no way back, since masking would read again, and could hide a change. */
  reveal(): void
  readAgain(): void
}

/**
 * What the engine reads from iapeer's files. It changes only when the owner asks, so that nothing
 * is swapped between their reading it and their accepting it.
 */
export function useReading<T>(read: (client: Client, reveal: boolean) => Promise<T>): Reading<T> {
  const client = useClient()
  const [request, setRequest] = useState({ reveal: false })
  const [answer, setAnswer] = useState<{ value?: T; error?: string }>({})
  const readNow = useEffectEvent(read)

  useEffect(() => {
    if (!client) return
    let wanted = true
    readNow(client, request.reveal).then(
      (value) => wanted && setAnswer({ value }),
      (error: unknown) => wanted && setAnswer({ error: messageOf(error) }),
    )
    return () => {
      wanted = false
    }
  }, [client, request])

  return {
    value: answer.value ?? null,
    error: answer.error ?? null,
    reveal: () => setRequest({ reveal: true }),
    readAgain: () => setRequest({ ...request }),
  }
}
