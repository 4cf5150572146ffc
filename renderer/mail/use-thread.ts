import { useEffect, useRef, useState } from 'react'
import type { Message } from '#shared/message'
import { messageOf } from '#shared/refusal'
import { useClient } from '../bridge'
import { keyOf, keyOfMessage, type Pair } from './conversations'
import { type Thread, withChange, withPage } from './thread'

/** A page holds whole bodies, each of up to 256 KB. */
const PAGE = 30

interface LiveThread {
  /** Null before the first answer. */
  thread: Thread | null
  error: string | null
  loadOlder(): void
}

/** The mail between two parties, kept up to date. The pair is that of the first render. */
export function useThread(pair: Pair): LiveThread {
  const client = useClient()
  const [thread, setThread] = useState<Thread | null>(null)
  const [error, setError] = useState<string | null>(null)
  const loadOlder = useRef(() => {})

  useEffect(() => {
    if (!client) return
    let held: Thread | null = null
    let wanted = true
    /** What has changed since the page that is on its way was asked for. */
    let meanwhile: Message[] | null = null

    const show = (next: Thread): void => {
      held = next
      if (wanted) setThread(next)
    }
    const load = async (): Promise<void> => {
      if (meanwhile || held?.more === false) return
      meanwhile = []
      try {
        const before = held?.messages[0]?.id
        const page = await client.call('mail.between', { between: pair, before, limit: PAGE })
        show(meanwhile.reduce(withChange, withPage(held, page)))
        setError(null)
      } catch (failure) {
        if (wanted) setError(messageOf(failure))
      }
      meanwhile = null
    }
    const stop = client.on('message.changed', (message) => {
      if (keyOfMessage(message) !== keyOf(pair)) return
      meanwhile?.push(message)
      if (held) show(withChange(held, message))
    })
    loadOlder.current = load
    void load()
    return () => {
      wanted = false
      stop()
    }
  }, [client])

  return { thread, error, loadOlder: () => loadOlder.current() }
}
