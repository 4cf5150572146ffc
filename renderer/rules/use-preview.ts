import { useEffect, useState } from 'react'
import { messageOf } from '#shared/refusal'
import type { RuleDraft } from '#shared/rule'
import { useClient } from '../bridge'
import { useFleet } from '../state/fleet'
import type { Preview } from './form'

/** Lets a run of keystrokes end before the engine goes through the requests again. */
const PAUSE_MS = 120

export interface PreviewState {
  preview: Preview | null
  error: string | null
  /** False while the answer is that for earlier rules, which stays in view to spare a flicker. */
  current: boolean
}

/** What the rules would match. Asks again whenever a request arrives or ends. */
export function usePreview(rules: RuleDraft[] | null): PreviewState {
  const client = useClient()
  const waiting = useFleet((fleet) => fleet.waiting)
  const [answer, setAnswer] = useState<{ key: string; preview?: Preview; error?: string }>()
  const key = JSON.stringify(rules)

  useEffect(() => {
    if (!client || !rules) return
    let wanted = true
    const timer = setTimeout(() => {
      client.call('rule.preview', { rules }).then(
        (preview) => wanted && setAnswer({ key, preview }),
        (error: unknown) => wanted && setAnswer({ key, error: messageOf(error) }),
      )
    }, PAUSE_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [client, key, waiting])

  const shown = rules ? answer : undefined
  return {
    preview: shown?.preview ?? null,
    error: shown?.error ?? null,
    current: shown?.key === key,
  }
}
