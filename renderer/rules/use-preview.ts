import { useEffect, useMemo, useState } from 'react'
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

interface Answer {
  key: string
  basis: object
  preview?: RulePreview
  error?: string
}

/** What the rules would match. Asks again whenever the waiting requests or the saved rules change. */
export function usePreview(rules: RuleDraft[] | null, replacing?: string): PreviewState {
  const client = useClient()
  const waiting = useFleet((fleet) => fleet.waiting)
  const saved = useRules((state) => state.rules)
  const [answer, setAnswer] = useState<Answer>()
  const key = JSON.stringify(rules)

  // A change waits for the answer that is on its way, or a busy fleet would never let one arrive.
  const latest = useMemo(() => ({ waiting, saved }), [waiting, saved])
  const [basis, setBasis] = useState(latest)
  if (basis !== latest && answer?.basis === basis) setBasis(latest)

  useEffect(() => {
    if (!client || !rules) return
    let wanted = true
    const timer = setTimeout(() => {
      client.call('rule.preview', { rules, replacing }).then(
        (preview) => wanted && setAnswer({ key, basis, preview }),
        (error: unknown) => wanted && setAnswer({ key, basis, error: messageOf(error) }),
      )
    }, PAUSE_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [client, key, replacing, basis])

  const shown = rules ? answer : undefined
  return {
    preview: shown?.preview ?? null,
    error: shown?.error ?? null,
    current: shown?.key === key,
  }
}
