import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { type Check, type Host, NewHost } from '#shared/host'
import { isRefusal, messageOf, parseOrRefuse } from '#shared/refusal'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { TextField } from '../controls/Field'
import { VisibleText } from '../controls/VisibleText'
import { backTo, type SettingsPage } from '../settings/pages'
import { LoginView } from '../terminal/LoginView'
import './hosts.css'

export interface HostDialogProps {
  /** Without one, it adds a host. */
  host?: Host
  from?: SettingsPage
}

type Step =
  | { type: 'form' | 'trying' }
  | { type: 'login'; target: string }
  | { type: 'checked'; checks: Check[] }

const ICONS = { ok: CircleCheck, warn: TriangleAlert, fail: CircleX }

/** Reaches a host, lets ssh ask what it has to, and shows what was found there. */
export function HostDialog({ host, from }: HostDialogProps): ReactNode {
  const [typed, setTyped] = useState({ name: '', target: '', node: '' })
  const [step, setStep] = useState<Step>({ type: host ? 'trying' : 'form' })
  const [error, setError] = useState<string | null>(null)
  /** What ssh has printed stays in view after it has failed. */
  const [tries, setTries] = useState(0)
  const close = backTo(from)
  const name = host?.name ?? typed.name.trim()
  const target = host?.target ?? typed.target.trim()

  const reach = async (): Promise<Check[]> => {
    const node = typed.node.trim() || null
    if (!host) return engine.call('host.add', parseOrRefuse(NewHost, { name, target, node }))
    await engine.call('host.connect', { name })
    return engine.call('host.check', { name })
  }
  const attempt = async (loggedIn: boolean): Promise<void> => {
    setError(null)
    setStep({ type: 'trying' })
    setTries(tries + 1)
    try {
      setStep({ type: 'checked', checks: await reach() })
    } catch (failure) {
      const asks = !loggedIn && isRefusal(failure, 'needs-you')
      setStep(asks ? { type: 'login', target } : { type: 'form' })
      if (!asks) setError(messageOf(failure))
    }
  }
  const onOpen = useEffectEvent(() => host && void attempt(false))
  useEffect(onOpen, [])

  const done = step.type === 'checked'
  const busy = step.type === 'trying' || (step.type === 'login' && !error)
  const field = (key: keyof typeof typed): { value: string; onChange(text: string): void } => ({
    value: typed[key],
    onChange: (text) => busy || setTyped({ ...typed, [key]: text }),
  })
  return (
    <Dialog
      wide
      title={host ? name : done ? `${name} is added` : 'Add a host'}
      error={error}
      onClose={close}
      onSubmit={() => (done ? close() : busy || attempt(false))}
      footer={
        <>
          {!done && <Button onClick={close}>{step.type === 'trying' ? 'Hide' : 'Cancel'}</Button>}
          <Button type="submit" tone="primary" aria-disabled={busy}>
            {done ? 'Done' : busy ? 'Connecting…' : host ? 'Try again' : 'Add host'}
          </Button>
        </>
      }
    >
      {host && !done && <p className="muted mono">ssh {target}</p>}
      {!host && !done && (
        <>
          <div className="field-row">
            <TextField data-autofocus label="Name" placeholder="build" {...field('name')} />
            <TextField mono label="SSH target" placeholder="user@machine" {...field('target')} />
          </div>
          <TextField
            mono
            label="Node"
            placeholder="The one on its PATH"
            hint="It needs tmux, and Node 22.13 or later. Muster uses your own ssh config, keys and agent, and copies its engine to ~/.muster there."
            {...field('node')}
          />
        </>
      )}
      {step.type === 'login' && (
        <div className="host-login">
          <LoginView
            key={tries}
            target={step.target}
            onLogin={() => attempt(true)}
            onError={setError}
          />
        </div>
      )}
      {done && <Checks checks={step.checks} />}
    </Dialog>
  )
}

function Checks({ checks }: { checks: Check[] }): ReactNode {
  return (
    <ul className="host-checks">
      {checks.map(({ name, status, detail }) => {
        const Icon = ICONS[status]
        return (
          <li key={name} data-status={status}>
            <Icon role="img" aria-label={status} aria-hidden={false} />
            <strong>{name}</strong>
            <span>
              <VisibleText text={detail} />
            </span>
          </li>
        )
      })}
    </ul>
  )
}
