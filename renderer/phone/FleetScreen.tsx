import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { detailOf, type Peer } from '#shared/peer'
import { describePowers } from '#shared/router'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { Elapsed } from '../controls/Elapsed'
import { byUrgency } from '../peers/order'
import { StandingIcon } from '../peers/StandingIcon'
import { isPassing, standingLabel } from '../peers/standing'
import { standingIn, useFleet, useRuntime, useStanding } from '../state/fleet'
import { Screen } from './Screen'
import { go, usePhone } from './state'

export function FleetScreen(): ReactNode {
  const peers = useFleet(
    useShallow((fleet) => byUrgency(fleet.peers, (peer) => standingIn(fleet, peer))),
  )
  const device = usePhone((phone) => phone.device)
  const unpair = (): void => {
    if (!device || !confirm('Unpair this device? To pair it again takes a new code.')) return
    // Its answer is the end of this connection.
    engine.call('device.revoke', { id: device.id }).catch(() => {})
  }
  return (
    <Screen title="Fleet">
      <ul className="phone-list">
        {peers.map((peer) => (
          <Row key={peer.id} peer={peer} />
        ))}
      </ul>
      <p className="phone-note">
        {device?.name} may {describePowers(device?.powers ?? [])}.{' '}
        <button type="button" className="phone-link" onClick={unpair}>
          Unpair
        </button>
      </p>
    </Screen>
  )
}

export function StandingLabel({ peer }: { peer: Peer }): ReactNode {
  const standing = useStanding(peer)
  return (
    <span className="standing-label" data-standing={standing}>
      {standingLabel(standing)} <Elapsed since={peer.since} rough={!isPassing(standing)} />
    </span>
  )
}

function Row({ peer }: { peer: Peer }): ReactNode {
  const { id, name, status, lastMessage, task, description, repository } = peer
  const standing = useStanding(peer)
  const runtime = useRuntime(peer)
  const asked = useFleet((fleet) => fleet.waiting.find((approval) => approval.peer === id)?.summary)
  const detail = detailOf(status)
  const news = asked ?? detail ?? (standing === 'working' ? task : lastMessage) ?? description
  return (
    <li>
      <button type="button" data-peer={name} onClick={() => go({ tab: 'fleet', peer: id })}>
        <StandingIcon standing={standing} />
        <span className="truncate">
          <strong>{name}</strong>{' '}
          <span className="muted">
            {[runtime?.label, repository?.branch].filter(Boolean).join(' · ')}
          </span>
        </span>
        <StandingLabel peer={peer} />
        {news && <span className="phone-news truncate">{visibleText(news)}</span>}
      </button>
    </li>
  )
}
