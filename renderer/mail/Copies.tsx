import { type ReactNode, useEffect, useState } from 'react'
import type { Heading } from '#shared/message'
import { useClient } from '../bridge'
import { nameFor, pairOf } from './conversations'
import { Mark } from './Mark'
import { showMail, useMail } from './store'
import { describeCopies, excusingGone, standingOfCopy } from './wording'

function useCopies(batch: string): Heading[] {
  const client = useClient()
  const [copies, setCopies] = useState<Heading[]>([])
  const [changes, setChanges] = useState<Record<string, Heading>>({})
  useEffect(() => {
    if (!client) return
    setChanges({})
    // The message itself is shown all the same, and the banner tells of a lost engine.
    client.call('mail.batch', { batch }).then(setCopies, () => null)
    return client.on('message.changed', (copy) => {
      if (copy.batch === batch) setChanges((before) => ({ ...before, [copy.id]: copy }))
    })
  }, [client, batch])
  return copies.map((copy) => changes[copy.id] ?? copy)
}

/** How a broadcast stands with each of its recipients. Nothing for a message to one. */
export function Copies({ batch }: { batch: string }): ReactNode {
  const parties = useMail((mail) => mail.parties)
  const copies = useCopies(batch).map((copy) => excusingGone(copy, parties))
  if (copies.length < 2) return null
  return (
    <details className="message-copies">
      <summary>{describeCopies(copies)}</summary>
      <ul>
        {copies.map((copy) => {
          const { state, words } = standingOfCopy(copy)
          return (
            <li key={copy.id}>
              <button
                type="button"
                className="mail-link truncate"
                onClick={() => showMail(pairOf(copy.sender, copy.recipient))}
              >
                {nameFor(copy.recipient, copy.to)}
              </button>
              <Mark state={state}>{words}</Mark>
            </li>
          )
        })}
      </ul>
    </details>
  )
}
