import { CircleStop, Play, QrCode, SlidersHorizontal, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { detailOf, isRunning, type Peer } from '#shared/peer'
import { type Device, POWER_WORDS } from '#shared/router'
import type { Runtime } from '#shared/runtime'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { whenOf } from '../controls/times'
import { StandingIcon } from '../peers/StandingIcon'
import { standingLabel } from '../peers/standing'
import type { Report } from '../settings/pages'
import { useFleet, useStanding } from '../state/fleet'
import { useLatestAnswer } from '../state/query'
import { openDialog } from '../state/view'
import { toggled } from './PowerChoices'
import './routers.css'

export function RouterSettings({ report }: { report: Report }): ReactNode {
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  const peers = useFleet((fleet) => fleet.peers)
  const devices =
    useLatestAnswer('', (client) => client.call('device.list', {}), { on: 'devices.changed' })
      .value ?? []
  return runtimes.map((runtime) => {
    const { id, label, router } = runtime
    const own = peers.filter((peer) => peer.runtime === id)
    if (!router) return null
    return (
      <section key={id} className="settings-section" aria-label={label}>
        <div className="settings-row">
          <div className="spacer">
            <h3>{label}</h3>
            <p className="field-hint">{router.purpose}</p>
          </div>
          {own.length === 0 && (
            <Button onClick={() => openDialog({ type: 'router', runtime, from: 'routers' })}>
              Set up…
            </Button>
          )}
        </div>
        {own.map((peer) => (
          <div key={peer.id} className="settings-box">
            <RouterRow peer={peer} runtime={runtime} report={report} />
            {devices
              .filter((device) => device.router === peer.id)
              .map((device) => (
                <DeviceRow key={device.id} device={device} peer={peer} report={report} />
              ))}
          </div>
        ))}
      </section>
    )
  })
}

function RouterRow({
  peer,
  runtime,
  report,
}: {
  peer: Peer
  runtime: Runtime
  report: Report
}): ReactNode {
  const { id, name, status } = peer
  const standing = useStanding(peer)
  const runs = isRunning(status)
  const detail = detailOf(status)
  return (
    <div className="settings-row" data-peer={name}>
      <StandingIcon standing={standing} />
      <strong>{name}</strong>
      <span className={`spacer ${status.state === 'failed' ? 'field-problem' : 'field-hint'}`}>
        {visibleText(detail ?? standingLabel(standing))}
      </span>
      {runtime.router?.pairs && (
        <Button
          icon={QrCode}
          disabled={status.state !== 'live'}
          onClick={() => openDialog({ type: 'pair', peer })}
        >
          Pair {runtime.router.pairs}…
        </Button>
      )}
      <IconButton
        icon={runs ? CircleStop : Play}
        label={`${runs ? 'Stop' : 'Start'} ${name}`}
        onClick={() => report(engine.call(runs ? 'peer.stop' : 'peer.start', { peer: id }))}
      />
      <IconButton
        icon={SlidersHorizontal}
        label={`Edit ${name}`}
        onClick={() => openDialog({ type: 'router', runtime, peer, from: 'routers' })}
      />
    </div>
  )
}

function DeviceRow({
  device,
  peer,
  report,
}: {
  device: Device
  peer: Peer
  report: Report
}): ReactNode {
  const { id, seenAt } = device
  const name = visibleText(device.name)
  const powers = device.powers.filter((power) => peer.powers.includes(power))
  return (
    <fieldset className="settings-row" aria-label={name}>
      <span className="router-device truncate">{name}</span>
      <span className="spacer field-hint">seen {whenOf(seenAt, Date.now())}</span>
      {peer.powers.map((power) => (
        <label key={power} title={POWER_WORDS[power].hint}>
          <input
            type="checkbox"
            checked={powers.includes(power)}
            onChange={() =>
              report(engine.call('device.update', { id, powers: toggled(powers, power) }))
            }
          />
          {POWER_WORDS[power].label}
        </label>
      ))}
      <IconButton
        icon={Trash2}
        label={`Revoke ${name}`}
        onClick={() => report(engine.call('device.revoke', { id }))}
      />
    </fieldset>
  )
}
