import { Mail, Play, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeReset } from '#shared/limit'
import { isRunning, type Peer } from '#shared/peer'
import { Button } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { peerActions } from '../peers/actions'
import { describeExit, describeMail } from '../peers/standing'
import { useRuntime } from '../state/fleet'
import { useOnScreen, useSighting } from '../state/on-screen'
import { useView } from '../state/view'
import { PaneView } from '../terminal'
import { trackKeyboard, useTerminalProps } from './terminal-props'
import './pane.css'

const closeSearch = (): void => useView.setState({ searching: false })

interface PaneProps {
  peer: Peer
  mode: 'tile' | 'full'
  /** A pane that is off screen has no terminal. */
  onScreen: boolean
}

/** A peer's terminal, with what the screen alone does not say. */
export function Pane({ peer, mode, onScreen }: PaneProps): ReactNode {
  const terminal = useTerminalProps(peer.id)
  const searching = useView((view) => mode === 'full' && view.searching)
  const windowShown = useOnScreen((screen) => screen.windowShown)
  const running = isRunning(peer.status)
  return (
    <div className="pane" data-stale={peer.stale}>
      <div ref={useSighting(peer.id)} className="pane-screen" {...trackKeyboard(peer.id)}>
        {onScreen && windowShown && (
          <PaneView
            peer={peer}
            mode={mode}
            searching={searching}
            onSearchClose={closeSearch}
            {...terminal}
          />
        )}
      </div>
      {peer.stale ? (
        <Stale peer={peer} />
      ) : running ? (
        <Remarks peer={peer} />
      ) : (
        <Resting peer={peer} />
      )}
    </div>
  )
}

/** These float over the terminal, since taking room from it would make the agent redraw. */
function Remarks({ peer }: { peer: Peer }): ReactNode {
  const { status, mail } = peer
  if (!isRunning(status)) return null
  const explained = status.activity === 'limited' || status.activity === 'unknown'
  return (
    <div className="pane-remarks">
      {status.state === 'starting' && status.activity !== 'needs-you' && (
        <p>
          <VisibleText text={status.detail ?? 'Starting…'} />
        </p>
      )}
      {status.state === 'live' && explained && status.detail && (
        <p>
          <VisibleText text={status.detail} />
        </p>
      )}
      <Continuation peer={peer} />
      {mail.waiting > 0 && (
        <p>
          <Mail />
          {describeMail(mail)}
        </p>
      )}
    </div>
  )
}

function Stale({ peer }: { peer: Peer }): ReactNode {
  return (
    <div className="pane-remarks">
      <p>
        <Unplug />
        {peer.host} is offline. This is not live, and takes no keys.
      </p>
    </div>
  )
}

function Continuation({ peer: { limit } }: { peer: Peer }): ReactNode {
  if (!limit?.resetsAt || limit.resetsAt < Date.now()) return null
  return (
    <p className="muted">
      Goes on when its limit resets, {describeReset(limit.resetsAt, Date.now())}.
    </p>
  )
}

function Resting({ peer }: { peer: Peer }): ReactNode {
  const { status, lastExit, mail } = peer
  const agent = useRuntime(peer)?.kind === 'agent'
  const failed = status.state === 'failed'
  const exit = lastExit && describeExit(lastExit)
  // A failure's reason may already give the exit, and a program that ended by itself has no reason.
  const exitIsNews = failed
    ? !status.reason.includes(exit ?? '')
    : status.state === 'asleep' && !agent
  return (
    <div className="pane-resting" data-failed={failed}>
      <div>
        <p className={failed ? undefined : 'muted'}>
          {failed && <VisibleText text={status.reason} />}
          {status.state === 'asleep' && (agent ? 'Asleep. A message wakes it.' : 'Asleep.')}
          {status.state === 'stopped' && 'Stopped. It stays so until you start it.'}
        </p>
        <Continuation peer={peer} />
        {exit && exitIsNews && <p className="muted">Its last run {exit}.</p>}
        {mail.waiting > 0 && <p className="muted">{describeMail(mail)}</p>}
      </div>
      {failed && <Button onClick={() => peerActions.edit.run([peer])}>Edit…</Button>}
      <Button icon={Play} onClick={() => peerActions.start.run([peer])}>
        {failed ? 'Try again' : 'Start'}
      </Button>
    </div>
  )
}
