import { Plus, SquarePen } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../controls/Button'
import { openDialog } from '../state/view'
import { type Conversation, FLAGS, pairOf } from './conversations'
import { confirmSent, NEW_MESSAGE, useWriting } from './drafts'
import { addressesOf, takesMail } from './letter'
import { MailMap } from './MailMap'
import { Mark } from './Mark'
import { focusWriteBox, useMail } from './store'
import { WriteBox } from './WriteBox'

/** The map, and under it the box that writes to anyone. */
export function Overview({ conversations }: { conversations: Conversation[] }): ReactNode {
  const parties = useMail((mail) => mail.parties)
  const chosen = useMail((mail) => mail.chosen)
  const writing = useWriting(NEW_MESSAGE, [])
  const reachable = parties.filter(takesMail)
  const selected = reachable.filter(({ id }) => chosen.includes(id))
  const inUse = new Set(conversations.map(({ flags }) => flags[0]?.flag))

  if (reachable.length === 0) {
    return (
      <section className="mail-main placeholder" aria-label="Map">
        <p>Peers write to each other and to you. There are none yet.</p>
        <Button icon={Plus} onClick={() => openDialog({ type: 'new-peer' })}>
          Add a peer
        </Button>
      </section>
    )
  }
  return (
    <section className="mail-main" aria-label="Map">
      <header className="view-header">
        <h2>Who talks to whom</h2>
        <p className="map-legend spacer">
          {FLAGS.filter((flag) => inUse.has(flag)).map((flag) => (
            <Mark key={flag} state={flag} />
          ))}
        </p>
        {selected.length > 0 ? (
          <Button
            icon={SquarePen}
            onClick={() => {
              writing.change({ to: selected.map(({ id }) => id) })
              focusWriteBox('textarea')
            }}
          >
            Write to {selected.length === 1 ? selected[0]?.name : `these ${selected.length}`}
          </Button>
        ) : (
          <p className="field-hint truncate">Select names to filter or write to them</p>
        )}
      </header>
      <MailMap conversations={conversations} />
      <WriteBox
        writing={writing}
        addresses={addressesOf(parties)}
        placeholder="It is delivered when that is safe, and wakes a sleeping peer."
        onSent={(sent) => {
          const [only] = sent
          if (only && sent.length === 1)
            useMail.setState({ open: pairOf(only.sender, only.recipient) })
          else confirmSent(sent)
        }}
      />
    </section>
  )
}
