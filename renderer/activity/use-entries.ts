import { useEffect, useRef, useState } from 'react'
import { type ActivityFilter, type ActivityPage, type Entry, passes } from '#shared/activity'
import { messageOf } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { useClient } from '../bridge'
import { withAtMost, withEntry } from './entries'

/** One search serves a run of keystrokes. */
const PAUSE_MS = 120
/** The view may be left open for days, so the list grows by no more than this unless it is scrolled. */
const MOST_ARRIVALS = 1000

interface LiveEntries {
  /** Null before the first answer. That to the filter before stays until the next one comes. */
  list: (ActivityPage & { filter: ActivityFilter }) | null
  error: string | null
  loadMore(): void
}

/** The entries that pass a filter, newest first, kept up to date. */
export function useEntries(filter: ActivityFilter): LiveEntries {
  const client = useClient()
  const [list, setList] = useState<LiveEntries['list']>(null)
  const [error, setError] = useState<string | null>(null)
  const loadMore = useRef(() => {})
  // A search may read every row. Those that are overtaken while one runs are never made.
  const [searches] = useState(() => new Serial())

  useEffect(() => {
    if (!client) return
    let held: ActivityPage = { entries: [], more: true }
    let wanted = true
    let loaded = 0
    /** What has changed since the search that is under way began, which it may not have seen. */
    let meanwhile: Entry[] | null = []

    const show = (next: ActivityPage, changes: Entry[]): void => {
      const before = held
      const changed = changes.reduce((all, one) => withEntry(all, one, passes(one, filter)), next)
      held = withAtMost(changed, loaded + MOST_ARRIVALS)
      if (wanted && held !== before) setList({ ...held, filter })
    }
    const load = async (): Promise<void> => {
      const changes: Entry[] = []
      meanwhile = changes
      try {
        const query = { ...filter, after: held.entries.at(-1) }
        const page = await searches.run(async () => wanted && client.call('activity.search', query))
        if (!page) return
        loaded = held.entries.length + page.entries.length
        show({ ...page, entries: [...held.entries, ...page.entries] }, changes)
        if (wanted) setError(null)
      } catch (failure) {
        if (wanted) setError(messageOf(failure))
      }
      meanwhile = null
    }

    const stop = client.on('activity.changed', (entry) => {
      if (meanwhile) meanwhile.push(entry)
      else show(held, [entry])
    })
    loadMore.current = () => void (held.more && !meanwhile && load())
    const timer = setTimeout(load, filter.text ? PAUSE_MS : 0)
    return () => {
      wanted = false
      clearTimeout(timer)
      stop()
    }
  }, [client, filter])

  return { list, error, loadMore: () => loadMore.current() }
}
