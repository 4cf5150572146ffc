import { type ReactNode, useState } from 'react'
import { splitName } from '#shared/host'
import { isRunning, type Peer } from '#shared/peer'
import type { Nature, RouterOffer } from '#shared/router'
import type { Runtime } from '#shared/runtime'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { Choice, SelectField, TextField } from '../controls/Field'
import { useSubmission } from '../dialogs/use-submission'
import { Fold } from '../peer-form/Fold'
import { PathField } from '../peer-form/PathField'
import { peerActions } from '../peers/actions'
import { backTo, type SettingsPage } from '../settings/pages'
import { useUserHome } from '../state/fleet'
import { PowerChoices } from './PowerChoices'

const NATURES: Record<Nature, string> = { natural: 'A person', absent: 'A service' }
const UNCHOSEN = { value: '', label: 'Choose…' } as const

export interface RouterDialogProps {
  runtime: Runtime
  /** Without one, a router is set up. */
  peer?: Peer
  from?: SettingsPage
}

export function RouterDialog({ runtime, ...rest }: RouterDialogProps): ReactNode {
  return runtime.router && <RouterForm offer={runtime.router} runtime={runtime} {...rest} />
}

function RouterForm({
  runtime,
  offer,
  peer,
  from,
}: RouterDialogProps & { offer: RouterOffer }): ReactNode {
  const home = useUserHome()
  const [name, setName] = useState(splitName(peer?.name ?? runtime.id).own)
  const [options, setOptions] = useState(peer?.options ?? {})
  const [secret, setSecret] = useState('')
  const before = {
    powers: peer?.powers ?? offer.powers,
    nature: peer?.nature ?? offer.natures[0] ?? null,
  }
  const [powers, setPowers] = useState(before.powers)
  const [nature, setNature] = useState(before.nature)
  const [binary, setBinary] = useState(peer?.binary ?? '')
  /** Set once it exists, so that another try after a failed start changes it. */
  const [id, setId] = useState(peer?.id)
  const { busy, error, submit } = useSubmission()
  const close = backTo(from)

  /** Nothing is known of a program that takes the built-in one's place, so nothing is assumed of it. */
  const changeBinary = (path: string): void => {
    const own = path.trim() !== ''
    setBinary(path)
    if (peer?.binary || own === (binary.trim() !== '')) return
    setPowers(own ? [] : before.powers)
    setNature(own && offer.natures.length > 1 ? null : before.nature)
  }

  const save = async (): Promise<void> => {
    const filled = Object.entries(options).flatMap(([key, value]) =>
      value.trim() ? [[key, value.trim()]] : [],
    )
    const changes = {
      name: name.trim(),
      powers,
      nature,
      binary: binary.trim() || null,
      options: Object.fromEntries(filled),
    }
    const given = { secret: secret.trim() || undefined }
    const saved = id
      ? await engine.call('peer.update', { peer: id, changes, ...given })
      : await engine.call('peer.add', { ...changes, ...given, runtime: runtime.id, cwd: home })
    setId(saved.id)
    if (saved.restartNeeded) await engine.call('peer.restart', { peer: saved.id })
    else if (!isRunning(saved.status) && saved.status.state !== 'stopped')
      await engine.call('peer.start', { peer: saved.id })
  }
  return (
    <Dialog
      wide
      title={peer ? `Edit ${peer.name}` : `Set up: ${runtime.label}`}
      error={error}
      onClose={close}
      onSubmit={() => submit(save, close)}
      footer={
        <>
          {peer && <Button onClick={() => peerActions.remove.run([peer])}>Remove…</Button>}
          <span className="spacer" />
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" tone="primary" aria-disabled={busy}>
            {busy ? 'Starting…' : peer ? 'Save' : 'Turn on'}
          </Button>
        </>
      }
    >
      <p className="muted">{offer.purpose}</p>
      <div className="router-options">
        <TextField
          data-autofocus
          label="Name"
          hint="Peers write to it by this."
          value={name}
          onChange={setName}
        />
        {offer.secret && (
          <TextField
            type="password"
            autoComplete="off"
            label={offer.secret.label}
            hint={offer.secret.hint}
            placeholder={peer?.envNames.includes(offer.secret.variable) ? 'Unchanged' : ''}
            value={secret}
            onChange={setSecret}
          />
        )}
        {offer.options.map(({ name: key, isSwitch, placeholder, ...words }) => {
          const set = (value: string): void => setOptions({ ...options, [key]: value })
          return isSwitch ? (
            <Choice
              key={key}
              type="checkbox"
              {...words}
              checked={Boolean(options[key])}
              onChange={(on) => set(on ? 'yes' : '')}
            />
          ) : (
            <TextField
              key={key}
              mono
              {...words}
              placeholder={placeholder}
              value={options[key] ?? ''}
              onChange={set}
            />
          )
        })}
      </div>
      <PowerChoices
        label={offer.pairs ? 'The most that it and its devices may do' : 'What it may do'}
        offered={offer.powers}
        value={powers}
        onChange={setPowers}
      />
      <Fold label="More" summary={binary ? 'your own program' : 'built in'} hasProblem={false}>
        <PathField
          kind="file"
          label="Your own program"
          hint="It runs in the place of the built-in one, as: PROGRAM run. It starts with no powers."
          value={binary}
          problem={undefined}
          onChange={changeBinary}
        />
        {offer.natures.length > 1 && (
          <SelectField
            label="It carries"
            hint="Agents are told this with each of its messages."
            options={[
              ...(nature ? [] : [UNCHOSEN]),
              ...offer.natures.map((value) => ({ value, label: NATURES[value] })),
            ]}
            value={nature ?? ''}
            onChange={(chosen) => setNature(chosen || null)}
          />
        )}
      </Fold>
    </Dialog>
  )
}
