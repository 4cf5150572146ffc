import { ArrowLeftRight, BellOff, Mail, Pin } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Peer } from '#shared/peer'
import { LaunchEnvMark } from '../import/LaunchEnvMark'
import { useFleet } from '../state/fleet'
import { describeMail } from './standing'

/** What follows a peer's name, wherever there is room for all of it. */
export function PeerMarks({ peer }: { peer: Peer }): ReactNode {
  return (
    <>
      {peer.pinned && <Pin role="img" aria-label="Pinned" />}
      <MutedMark peer={peer} />
      <LeniencyMark peer={peer} />
      <FailoverMark peer={peer} />
      <LaunchEnvMark peer={peer} />
    </>
  )
}

export function MutedMark({ peer: { muted } }: { peer: Peer }): ReactNode {
  return muted && <BellOff className="peer-mark" role="img" aria-label="Muted" />
}

function LeniencyMark({ peer: { leniency } }: { peer: Peer }): ReactNode {
  if (leniency === null) return null
  return (
    <span className="peer-yolo" title="Acts without asking">
      {leniency}
    </span>
  )
}

function FailoverMark({ peer: { failedOverFrom } }: { peer: Peer }): ReactNode {
  const first = useFleet(({ engine }) => engine?.runtimes.find(({ id }) => id === failedOverFrom))
  if (failedOverFrom === null) return null
  const label = `On its second runtime while ${first?.label ?? failedOverFrom} is limited`
  return (
    <span className="peer-mark" role="img" aria-label={label} title={label}>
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

export function MailBadge({ peer: { mail } }: { peer: Peer }): ReactNode {
  if (mail.waiting === 0) return null
  return (
    <span className="badge" role="img" aria-label={describeMail(mail)} title={describeMail(mail)}>
      <Mail />
      {mail.waiting}
    </span>
  )
}
