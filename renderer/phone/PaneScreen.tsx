import { Mail, ShieldCheck, ZoomIn, ZoomOut } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { isRunning, OWNER } from '#shared/peer'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { pairOf } from '../mail/conversations'
import { peerIn, runtimeIn, standingIn, useFleet } from '../state/fleet'
import type { Surface } from '../terminal/surface'
import { StandingLabel } from './FleetScreen'
import { KeyRow } from './KeyRow'
import { PannedPane } from './PannedPane'
import { NotGranted, Screen } from './Screen'
import { go, useMay } from './state'

export function PaneScreen({ id }: { id: string }): ReactNode {
  const fleet = useFleet()
  const peer = peerIn(fleet, id)
  const [mayView, mayApprove, mayType] = [useMay('view'), useMay('approve'), useMay('type')]
  const [fitted, setFitted] = useState(false)
  const [surface, setSurface] = useState<Surface | null>(null)
  const unread = peer?.unread ?? 0
  useEffect(() => {
    if (unread > 0 && mayView && !document.hidden)
      engine.call('peer.markSeen', { peer: id }).catch(() => {})
  }, [id, unread, mayView])

  if (!peer) {
    return (
      <Screen title="Fleet" back={{ tab: 'fleet' }}>
        <p className="phone-empty">That peer has been removed.</p>
      </Screen>
    )
  }
  const kind = runtimeIn(fleet, peer)?.kind
  const requests = fleet.waiting.filter((approval) => approval.peer === id)
  const needsYou = standingIn(fleet, peer) === 'needs-you'
  const asking = [needsYou, ...requests.map((request) => request.id)].join()
  const obstacle = !isRunning(peer.status)
    ? `It is ${peer.status.state}.${peer.status.state === 'asleep' && kind === 'agent' ? ' A message wakes it.' : ''}`
    : !fleet.connected
      ? 'No key can be sent while the connection is lost.'
      : needsYou && !mayApprove
        ? 'A key would answer its dialog, and this device may not approve.'
        : null
  return (
    <Screen
      title={peer.name}
      back={{ tab: 'fleet' }}
      aside={
        <>
          <StandingLabel peer={peer} />
          {mayView && (
            <IconButton
              icon={fitted ? ZoomIn : ZoomOut}
              label={fitted ? 'Make it legible' : 'Fit its width'}
              onClick={() => setFitted(!fitted)}
            />
          )}
          <IconButton
            icon={Mail}
            label="Messages"
            onClick={() => go({ tab: 'mail', pair: pairOf(OWNER, id) })}
          />
        </>
      }
      footer={
        mayType &&
        kind !== 'router' && (
          <KeyRow peer={id} surface={surface} obstacle={obstacle} asking={asking} />
        )
      }
    >
      {mayView ? (
        <PannedPane peer={peer} fitted={fitted} onSurface={setSurface} />
      ) : (
        <NotGranted what="view panes" />
      )}
      {requests.length > 0 && (
        <div className="phone-asks">
          <Button icon={ShieldCheck} onClick={() => go({ tab: 'approvals' })}>
            See its request
          </Button>
        </div>
      )}
    </Screen>
  )
}
