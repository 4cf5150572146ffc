import { CircleX, Play } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import type { PeerSession } from '#shared/history'
import type { Peer } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import { excerpt, visibleText } from '#shared/visible-text'
import { countOf } from '#shared/wording'
import { engine, keysFor } from '../bridge'
import { Button } from '../controls/Button'
import { whenOf } from '../controls/times'
import { peerActions, waitsForOwner } from '../peers/actions'
import { useFleet } from '../state/fleet'
import { useSighting } from '../state/on-screen'
import { dismissToast, toast } from '../state/toasts'
import { confirmResume } from './actions'
import { Passages } from './Passages'
import { chooseSession, searchConversations, useReading } from './store'
import { useSessions } from './use-sessions'
import './conversation.css'

const TITLE_LENGTH = 70

export function Conversation({ peer }: { peer: Peer }): ReactNode {
  const { sessions, error } = useSessions(peer)
  const chosen = useReading(({ chosen }) => (chosen?.peer === peer.id ? chosen : null))
  const session =
    sessions?.find(({ id }) => id === (chosen?.session ?? peer.sessionId)) ?? sessions?.[0]
  const isCurrent = session?.id === peer.sessionId
  const spot = chosen?.session === session?.id ? (chosen?.spot ?? null) : null
  const problem = error ?? session?.problem
  const sighting = useSighting(peer.id)

  return (
    <section className="conversation" ref={isCurrent ? sighting : null}>
      <header className="view-header">
        {sessions && session && <SessionPicker peer={peer} sessions={sessions} shown={session} />}
        {session && !isCurrent && <ResumeButton peer={peer} session={session} />}
        {sessions && isCurrent && sessions.length > 1 && (
          <span className="field-hint truncate">
            {countOf(sessions.length - 1, 'earlier session')}
          </span>
        )}
        <span className="spacer" />
        <Button tone="ghost" onClick={() => searchConversations()}>
          <span>Search conversations</span>
          <kbd>{keysFor('find')}</kbd>
        </Button>
      </header>
      {problem && (
        <p className="banner" data-tone="bad" role="alert">
          <CircleX />
          {problem} {session && session.entries > 0 && 'What follows is Muster’s copy.'}
        </p>
      )}
      {session && session.entries > 0 ? (
        <Passages key={`${session.id} ${spot?.visit}`} peer={peer} session={session} spot={spot} />
      ) : (
        !problem && <Nothing peer={peer} sessions={sessions} />
      )}
    </section>
  )
}

function SessionPicker(props: {
  peer: Peer
  sessions: PeerSession[]
  shown: PeerSession
}): ReactNode {
  const { peer, sessions, shown } = props
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes)
  const labelOf = ({ id, runtime, startedAt, title }: PeerSession): string =>
    [
      id === peer.sessionId ? 'Current session' : whenOf(startedAt, Date.now()),
      runtime !== peer.runtime && runtimes?.find((known) => known.id === runtime)?.label,
      title ? visibleText(excerpt(title, TITLE_LENGTH)) : 'nothing said yet',
    ]
      .filter(Boolean)
      .join(' · ')
  return (
    <select
      className="input"
      aria-label="Session"
      title={`Session ${shown.id}`}
      value={shown.id}
      onChange={({ target }) =>
        chooseSession(peer.id, target.value === peer.sessionId ? null : target.value)
      }
    >
      {sessions.map((session) => (
        <option key={session.id} value={session.id}>
          {labelOf(session)}
        </option>
      ))}
    </select>
  )
}

function ResumeButton({ peer, session }: { peer: Peer; session: PeerSession }): ReactNode {
  const [resuming, setResuming] = useState(false)
  const failure = useRef(0)
  const resume = async (): Promise<void> => {
    setResuming(true)
    dismissToast(failure.current)
    try {
      await engine.call('history.resume', { peer: peer.id, session: session.id })
    } catch (error) {
      if (!waitsForOwner(error)) failure.current = toast('error', messageOf(error))
    }
    setResuming(false)
  }
  return (
    <Button icon={Play} disabled={resuming} onClick={() => confirmResume(peer, session, resume)}>
      {resuming ? 'Resuming…' : 'Resume this session'}
    </Button>
  )
}

function Nothing({ peer, sessions }: { peer: Peer; sessions: PeerSession[] | null }): ReactNode {
  if (!sessions) {
    return (
      <div className="placeholder conversation-reading" role="status">
        <p>Reading the transcript…</p>
      </div>
    )
  }
  return (
    <div className="placeholder">
      <p>
        {sessions.length > 1
          ? 'Nothing has been said in this session yet. Earlier ones are in the list above.'
          : `${peer.name} has no conversation yet. It will show here, also while the peer sleeps.`}
      </p>
      <Button onClick={() => peerActions.message.run([peer])}>Send a message…</Button>
    </div>
  )
}
