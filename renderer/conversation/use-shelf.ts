import { useEffect, useState } from 'react'
import { useClientFor } from '../state/reach'
import { toastError } from '../state/toasts'
import { nextPage, type Shelf, type Sight, staleFrom, withPage } from './shelf'

/** The entries of one session that are in or near sight, kept up to date. */
export function useShelf(peer: string, session: string, { first, last, count }: Sight): Shelf {
  const client = useClientFor(peer)
  const [shelf, setShelf] = useState<Shelf>(new Map())
  const [fetching, setFetching] = useState<'no' | 'yes' | 'failed'>('no')

  useEffect(() => {
    // Anything may have changed while there was no connection.
    setShelf((held) => staleFrom(held, 0))
    setFetching('no')
    return client?.on('history.changed', (change) => {
      if (change.peer !== peer || change.session.id !== session) return
      setShelf((held) => staleFrom(held, change.from))
    })
  }, [client, peer, session])

  useEffect(() => {
    const sight = { first, last, count }
    const page = fetching === 'no' && nextPage(shelf, sight)
    if (!client || !page) return
    setFetching('yes')
    client.call('history.read', { peer, session, ...page }).then(
      (passages) => {
        setShelf((held) => withPage(held, passages, sight))
        setFetching(passages.length > 0 ? 'no' : 'failed')
      },
      (error: unknown) => {
        setFetching('failed')
        toastError(error)
      },
    )
  }, [client, peer, session, shelf, fetching, first, last, count])

  return shelf
}
