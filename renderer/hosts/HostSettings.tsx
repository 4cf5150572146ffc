import { Laptop, Stethoscope, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeHostState, type Host } from '#shared/host'
import { LOCAL_HOST } from '#shared/peer'
import { describeCutOff } from '#shared/relay'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { StandingIcon } from '../peers/StandingIcon'
import type { Report } from '../settings/pages'
import { useFleet } from '../state/fleet'
import { useLatestAnswer } from '../state/query'
import { standingOfHost } from '../state/reach'
import { toast, toastError } from '../state/toasts'
import { openDialog } from '../state/view'
import { Workspaces } from './Workspaces'

export function HostSettings({ report }: { report: Report }): ReactNode {
  const hosts = useFleet((fleet) => fleet.hosts)
  return (
    <>
      <section className="settings-section" aria-label="Hosts">
        <div className="settings-row">
          <div className="spacer">
            <h3>Hosts</h3>
            <p className="field-hint">
              Other machines, over ssh. Their peers go on while this one is shut.
            </p>
          </div>
          <Button onClick={() => openDialog({ type: 'host', from: 'hosts' })}>Add a host…</Button>
        </div>
        {hosts.map((host) => (
          <fieldset key={host.name} className="settings-box" aria-label={host.name}>
            <HostRow host={host} report={report} />
            {host.state === 'online' && <Workspaces host={host.name} report={report} />}
          </fieldset>
        ))}
        <fieldset className="settings-box" aria-label="This machine">
          <div className="settings-row">
            <Laptop className="muted" />
            <strong>This machine</strong>
          </div>
          <Workspaces host={LOCAL_HOST} report={report} />
        </fieldset>
      </section>
      <RelaySection />
    </>
  )
}

function remove({ name }: Host): void {
  openDialog({
    type: 'confirm',
    title: `Remove ${name}?`,
    consequence: 'Its peers leave this window. They and its engine go on running there.',
    verb: 'Remove',
    proceed: () =>
      engine.call('host.remove', { name }).then((undone) => {
        for (const text of undone) toast('notice', text)
      }, toastError),
  })
}

function HostRow({ host, report }: { host: Host; report: Report }): ReactNode {
  const { name, target, state, reason, relay } = host
  const reach = (): void => openDialog({ type: 'host', host, from: 'hosts' })
  const revoked = relay === 'admitted'
  return (
    <div className="settings-row">
      <StandingIcon standing={standingOfHost(host)} />
      <strong>{name}</strong>
      <span className="spacer field-hint">
        {target} · {describeHostState(host)}
        {reason && `: ${visibleText(reason)}`}
      </span>
      {relay && (
        <Button onClick={() => report(engine.call('relay.revoke', { name, revoked }))}>
          {revoked ? 'Revoke from relay' : 'Admit to relay'}
        </Button>
      )}
      {state === 'online' ? (
        <IconButton icon={Stethoscope} label={`Check ${name}`} onClick={reach} />
      ) : (
        <Button onClick={reach}>{state === 'needs-login' ? 'Log in…' : 'Try now'}</Button>
      )}
      <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => remove(host)} />
    </div>
  )
}

function RelaySection(): ReactNode {
  const { value: relay } = useLatestAnswer('', (client) => client.call('relay.status', {}), {
    on: 'relay.changed',
  })
  return (
    <section className="settings-section" aria-label="Relay">
      <h3>Relay</h3>
      {relay ? (
        <p className={relay.connected ? 'field-hint' : 'field-problem'}>
          Mail between machines goes through {relay.server}
          {relay.tls && ', with TLS'}.{' '}
          {relay.connected ? 'It is connected.' : `It is out of reach. ${relay.problem ?? ''}`}
        </p>
      ) : (
        <p className="field-hint">
          This machine forwards the mail between hosts while it is connected. For mail that needs no
          console, and for workers, run <code>muster relay init</code>.
        </p>
      )}
      {relay?.cutOff.map((one) => (
        <p key={one.host} className="field-problem">
          {visibleText(describeCutOff(one))}
        </p>
      ))}
    </section>
  )
}
