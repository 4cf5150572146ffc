import { OctagonPause, Waypoints } from 'lucide-react'
import { type ReactNode, useCallback } from 'react'
import type { Message } from '#shared/message'
import { OWNER } from '#shared/peer'
import { excerpt } from '#shared/visible-text'
import { countOf } from '#shared/wording'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { StandingIcon } from '../peers/StandingIcon'
import { standingLabel } from '../peers/standing'
import { peerIn, standingIn, useFleet } from '../state/fleet'
import { toastError } from '../state/toasts'
import { goTo } from '../state/view'
import type { Conversation } from './conversations'
import { confirmSent, useWriting } from './drafts'
import { addressesOf, takesMail } from './letter'
import { Messages } from './Messages'
import { focusWriteBox, markRead, showMail, useMail } from './store'
import { useThread } from './use-thread'
import { WriteBox } from './WriteBox'

const QUOTE_LENGTH = 40

export function OpenConversation({ conversation }: { conversation: Conversation }): ReactNode {
  const { key, pair, sides, title, total, flags } = conversation
  const parties = useMail((mail) => mail.parties)
  const unread = useMail((mail) => mail.unread)
  const { thread, error, loadOlder } = useThread(pair)
  const own = pair.includes(OWNER)
  const reachable = parties.filter((party) => pair.includes(party.id) && takesMail(party))
  const writing = useWriting(
    key,
    reachable.map(({ id }) => id),
  )
  const answer = useCallback(
    (question: Message) => {
      const { id, body } = question
      markRead([question])
      writing.change({ answers: { id, excerpt: excerpt(body, QUOTE_LENGTH) } })
      focusWriteBox('textarea')
    },
    [reachable.length],
  )
  const unseen = own ? unread.filter(({ sender }) => pair.includes(sender)) : []
  const byName = sides.toSorted((a, b) => a.name.localeCompare(b.name))

  return (
    <section className="mail-main" aria-label="Conversation">
      <header className="view-header">
        <h2 className="truncate">{title}</h2>
        <span className="muted truncate spacer">{countOf(total, 'message')}</span>
        {unseen.length > 1 && (
          <Button tone="ghost" onClick={() => markRead(unseen)}>
            Mark all read
          </Button>
        )}
        {byName.map(({ id }) => (
          <PeerLink key={id} id={id} />
        ))}
        <Button icon={Waypoints} onClick={() => showMail(null)}>
          Map
        </Button>
      </header>
      {flags.some(({ flag }) => flag === 'held') && (
        <div className="mail-held" role="status">
          <OctagonPause />
          <p className="spacer">
            These two replied to each other too fast. Their mail is held until you release it.
          </p>
          <Button onClick={() => engine.call('mail.release', { between: pair }).catch(toastError)}>
            Release
          </Button>
        </div>
      )}
      {error && (
        <p className="dialog-error" role="alert">
          {error}
        </p>
      )}
      {thread ? (
        <Messages
          messages={thread.messages}
          right={own ? OWNER : (byName[1]?.id ?? '')}
          onAnswer={reachable.length > 0 ? answer : null}
          onNearStart={loadOlder}
        />
      ) : (
        <div className="spacer" />
      )}
      {reachable.length > 0 || writing.draft.body ? (
        <WriteBox
          writing={writing}
          addresses={own && reachable.length > 0 ? undefined : addressesOf(parties)}
          placeholder={own ? `Write to ${reachable[0]?.name}` : 'Write to them as yourself'}
          onSent={(sent) => own || confirmSent(sent)}
        />
      ) : (
        <p className="write-box muted">Nobody here can be written to.</p>
      )}
    </section>
  )
}

/** Nothing for a party that is no peer. */
function PeerLink({ id }: { id: string }): ReactNode {
  const peer = useFleet((fleet) => peerIn(fleet, id))
  const standing = useFleet((fleet) => peer && standingIn(fleet, peer))
  if (!peer || !standing) return null
  return (
    <Button tone="ghost" title={`Go to ${peer.name}`} onClick={() => goTo(id)}>
      <StandingIcon standing={standing} />
      {peer.name} <span className="muted">{standingLabel(standing)}</span>
    </Button>
  )
}
