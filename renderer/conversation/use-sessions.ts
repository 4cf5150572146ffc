import { useEffect, useState } from 'react'
import type { PeerSession } from '#shared/history'
import type { Peer } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import { useClientFor } from '../state/reach'

/** A peer's sessions, kept up to date. Null before the first answer. */
export function useSessions({ id, sessionId, stale, host }: Peer): {
  sessions: PeerSession[] | null
  error: string | null
} {
  const client = useClientFor(id)
  const [sessions, setSessions] = useState<PeerSession[] | null>(null)
  const [error, setError] = useState<string | null>(null)

  useEffect(() => {
    if (!client) return
    let wanted = true
    client.call('history.sessions', { peer: id }).then(
      (all) => {
        if (!wanted) return
        setSessions(all)
        setError(null)
      },
      (failure: unknown) => wanted && setError(messageOf(failure)),
    )
    const stop = client.on('history.changed', ({ peer, session }) => {
      if (peer === id) setSessions((all) => all && withSession(all, session))
    })
    return () => {
      wanted = false
      stop()
    }
  }, [client, id, sessionId])

  return { sessions, error: stale && !sessions ? `${host} is offline.` : error }
}

function withSession(sessions: PeerSession[], session: PeerSession): PeerSession[] {
  const index = sessions.findIndex(({ id }) => id === session.id)
  return index < 0 ? [session, ...sessions] : sessions.with(index, session)
}
