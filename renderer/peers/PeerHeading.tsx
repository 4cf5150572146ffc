import { ArrowLeftRight, BellOff, Mail, Pin } from 'lucide-react'
import type { ReactNode } from 'react'
import { withTilde } from '#shared/paths'
import { isRunning, type Peer } from '#shared/peer'
import { visibleText } from '#shared/visible-text'
import { OverlapMark } from '../changes/OverlapMark'
import { Elapsed } from '../controls/Elapsed'
import { countOf } from '../controls/wording'
import { markOf } from '../drift/marks'
import { PromptMark } from '../drift/PromptMark'
import { LaunchEnvMark } from '../import/LaunchEnvMark'
import { programLine } from '../peer-form/command-line'
import { useFleet, useRuntime, useStanding, useUserHome } from '../state/fleet'
import { UsageFigures } from '../usage/UsageFigures'
import { peerActions } from './actions'
import { StandingIcon } from './StandingIcon'
import { isPassing, standingLabel } from './standing'

/** Who a pane belongs to and how it stands, above a tile or the zoomed view. */
export function PeerHeading({ peer }: { peer: Peer }): ReactNode {
  const runtime = useRuntime(peer)
  const standing = useStanding(peer)
  const folder = withTilde(peer.cwd, useUserHome())
  const facts = [
    runtime?.kind === 'program' ? programLine(peer.args) : (runtime?.label ?? peer.runtime),
    peer.model,
    peer.repository?.branch ?? folder,
  ]
  const detail = isRunning(peer.status) ? peer.status.detail : null
  const mark = markOf(peer)
  // A waiting reload applies the settings too, and a broken prompt would refuse the restart.
  const offersRestart =
    peer.restartNeeded && isRunning(peer.status) && mark !== 'waiting' && mark !== 'problem'
  return (
    <div className="peer-heading">
      <StandingIcon standing={standing} />
      <h2 className="truncate">{peer.name}</h2>
      {peer.pinned && <Pin role="img" aria-label="Pinned" />}
      <MutedMark peer={peer} />
      <LeniencyMark peer={peer} />
      <FailoverMark peer={peer} />
      <LaunchEnvMark peer={peer} />
      <OverlapMark peer={peer} />
      <span className="peer-facts truncate" title={`${peer.description}\n${folder}`.trim()}>
        {visibleText(facts.filter(Boolean).join(' · '))}
      </span>
      <PromptMark peer={peer} compact={offersRestart} />
      {offersRestart && (
        <button
          type="button"
          className="peer-restart"
          title="Its settings changed after it started"
          onClick={() => peerActions.restart.run([peer])}
        >
          Restart to apply
        </button>
      )}
      <UsageFigures usage={peer.usage} />
      <UnreadBadge peer={peer} />
      <span className="standing-label" data-standing={standing} title={detail ?? undefined}>
        <span data-testid="standing">{standingLabel(standing)}</span>{' '}
        <Elapsed since={peer.since} rough={!isPassing(standing)} />
      </span>
    </div>
  )
}

export function MutedMark({ peer: { muted } }: { peer: Peer }): ReactNode {
  return muted && <BellOff className="peer-muted" role="img" aria-label="Muted" />
}

export function LeniencyMark({ peer: { leniency } }: { peer: Peer }): ReactNode {
  if (leniency === null) return null
  return (
    <span className="peer-yolo" title="Acts without asking">
      {leniency}
    </span>
  )
}

export function FailoverMark({ peer: { failedOverFrom } }: { peer: Peer }): ReactNode {
  const first = useFleet(({ engine }) => engine?.runtimes.find(({ id }) => id === failedOverFrom))
  if (failedOverFrom === null) return null
  const label = `On its second runtime while ${first?.label ?? failedOverFrom} is limited`
  return (
    <span className="peer-muted" role="img" aria-label={label} title={label}>
      <ArrowLeftRight />
    </span>
  )
}

export function UnreadBadge({ peer: { unread } }: { peer: Peer }): ReactNode {
  if (unread === 0) return null
  return (
    <span className="badge" data-tone="unread" role="img" aria-label={`${unread} unread`}>
      {unread}
    </span>
  )
}

export function describeMail({ waiting, reason }: Peer['mail']): string {
  return `${countOf(waiting, 'message')} waiting${reason ? `: ${reason}` : ''}`
}

export function MailBadge({ peer: { mail } }: { peer: Peer }): ReactNode {
  if (mail.waiting === 0) return null
  return (
    <span className="badge" role="img" aria-label={describeMail(mail)} title={describeMail(mail)}>
      <Mail />
      {mail.waiting}
    </span>
  )
}
