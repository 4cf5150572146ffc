import { useEffect, useRef, useState } from 'react'
import { type AuditQuery, endingOf } from '#shared/audit'
import { messageOf } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { useClient } from '../bridge'
import { mayMatch, type Trail, withAtMost, withChange, withFirstPage, withNextPage } from './trail'

/** One search serves a run of keystrokes, or of requests from a busy fleet. */
const PAUSE_MS = 120
/** The view may be left open for days, so the list grows by no more than this unless it is scrolled. */
const MOST_ARRIVALS = 1000

export type Search = Pick<AuditQuery, 'text' | 'peer' | 'ending'>

interface LiveTrail {
  /** Null before the first answer. That to the search before stays until the next one comes. */
  trail: (Trail & { search: Search }) | null
  error: string | null
  loadMore(): void
}

/** The requests that match, kept up to date. A new `search` object starts afresh. */
export function useTrail(search: Search): LiveTrail {
  const client = useClient()
  const [trail, setTrail] = useState<LiveTrail['trail']>(null)
  const [error, setError] = useState<string | null>(null)
  const loadMore = useRef(() => {})
  // A search may read every row. Those that are overtaken while one runs are never made.
  const [searches] = useState(() => new Serial())

  useEffect(() => {
    if (!client) return
    let held: Trail | null = null
    let wanted = true
    let loading = false
    let stale = true
    let scrolledTo = 0
    let timer: ReturnType<typeof setTimeout> | undefined

    const show = (next: Trail): void => {
      if (!wanted || next === held) return
      held = next
      setTrail({ ...next, search })
      setError(null)
    }
    // One search runs at a time, and a change that comes meanwhile is followed by another.
    const load = async (after?: string): Promise<void> => {
      loading = true
      if (after === undefined) stale = false
      try {
        const query = { ...search, after }
        const page = await searches.run(async () => wanted && client.call('audit.search', query))
        if (!page) return
        if (!held) show(page)
        else if (!after) show(withAtMost(withFirstPage(held, page), scrolledTo + MOST_ARRIVALS))
        else {
          show(withNextPage(held, after, page))
          scrolledTo = held.approvals.length
        }
      } catch (failure) {
        if (wanted) setError(messageOf(failure))
      }
      loading = false
      schedule()
    }
    const schedule = (): void => {
      if (!wanted || !stale || loading || timer !== undefined) return
      timer = setTimeout(() => {
        timer = undefined
        if (!loading) void load()
      }, PAUSE_MS)
    }

    const stop = client.on('approval.changed', (approval) => {
      const matches = !search.ending || search.ending === endingOf(approval.outcome)
      if (held) show(withChange(held, approval, matches))
      stale ||= mayMatch(approval, search)
      schedule()
    })
    loadMore.current = () => {
      if (held?.more && !loading) void load(held.approvals.at(-1)?.id)
    }
    if (search.text) schedule()
    else void load()
    return () => {
      wanted = false
      clearTimeout(timer)
      stop()
    }
  }, [client, search])

  return { trail, error, loadMore: () => loadMore.current() }
}
