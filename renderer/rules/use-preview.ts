import { useEffect, useState } from 'react'
import { messageOf } from '#shared/refusal'
import type { RuleDraft, RulePreview } from '#shared/rule'
import { useClient } from '../bridge'
import { useFleet } from '../state/fleet'
import { useRules } from '../state/rules'

/** Lets a run of keystrokes end before the engine goes through the requests again. */
const PAUSE_MS = 120

export interface PreviewState {
  preview: RulePreview | null
  error: string | null
  /** False while the answer is that for earlier rules, which stays in view to spare a flicker. */
  current: boolean
}

/** What the rules would match. Asks again whenever the waiting requests or the saved rules change. */
export function usePreview(rules: RuleDraft[] | null, replacing?: string): PreviewState {
  const client = useClient()
  const waiting = useFleet((fleet) => fleet.waiting)
  const saved = useRules((state) => state.rules)
  const [answer, setAnswer] = useState<{ key: string; preview?: RulePreview; error?: string }>()
  const key = JSON.stringify(rules)

  useEffect(() => {
    if (!client || !rules) return
    let wanted = true
    const timer = setTimeout(() => {
      client.call('rule.preview', { rules, replacing }).then(
        (preview) => wanted && setAnswer({ key, preview }),
        (error: unknown) => wanted && setAnswer({ key, error: messageOf(error) }),
      )
    }, PAUSE_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [client, key, replacing, waiting, saved])

  const shown = rules ? answer : undefined
  return {
    preview: shown?.preview ?? null,
    error: shown?.error ?? null,
    current: shown?.key === key,
  }
}
