import { useState } from 'react'
import type { Client } from '#shared/protocol/client'
import { useLatestAnswer } from '../state/query'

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
  const [{ reveal, round }, setRequest] = useState({ reveal: false, round: 0 })
  const { value, error } = useLatestAnswer(String(round), (client) => read(client, reveal))
  return {
    value: value ?? null,
    error: error ?? null,
    reveal: () => setRequest({ reveal: true, round: round + 1 }),
    readAgain: () => setRequest({ reveal, round: round + 1 }),
  }
}
