import { useEffect, useRef, useState } from 'react'
import type { FoundMail, Message } from '#shared/message'
import { messageOf } from '#shared/refusal'
import { useClient } from '../bridge'
import { toastError } from '../state/toasts'

interface Finding {
  /** Null until this search has an answer. */
  found: FoundMail | null
  error: string | null
  loadMore(): void
}

/** The messages that a search finds, newest first. Mail that comes later is not added. */
export function useFound(search: { text: string }): Finding {
  const client = useClient()
  const [answer, setAnswer] = useState<{ search: object; found: FoundMail } | null>(null)
  const [error, setError] = useState<string | null>(null)
  const loadMore = useRef(() => {})

  useEffect(() => {
    if (!client) return
    let held: FoundMail = { messages: [], more: true }
    let wanted = true
    let loading = false
    const load = async (): Promise<void> => {
      if (loading || !held.more) return
      loading = true
      setError(null)
      try {
        const before = held.messages.at(-1)?.id
        const page = await client.call('mail.search', { text: search.text, before })
        held = { messages: [...held.messages, ...page.messages], more: page.more }
        if (wanted) setAnswer({ search, found: held })
      } catch (failure) {
        if (wanted) setError(messageOf(failure))
      }
      loading = false
    }
    loadMore.current = load
    void load()
    return () => {
      wanted = false
    }
  }, [client, search])

  const found = answer?.search === search ? answer.found : null
  return { found, error, loadMore: () => loadMore.current() }
}

/** One message with its body, kept up to date. The one before stays until it has come. */
export function useMessage(id: string | undefined): Message | null {
  const client = useClient()
  const [message, setMessage] = useState<Message | null>(null)

  useEffect(() => {
    if (!client || id === undefined) return
    let outdated = false
    client.call('mail.read', { id, limit: 1 }).then(([read]) => {
      if (read && !outdated) setMessage(read)
    }, toastError)
    const stop = client.on('message.changed', (changed) => {
      if (changed.id !== id) return
      outdated = true
      setMessage(changed)
    })
    return () => {
      outdated = true
      stop()
    }
  }, [client, id])

  return id === undefined ? null : message
}
