import type { ReactNode } from 'react'
import type { Peer, PeerConfig } from '#shared/peer'
import { countOf } from '#shared/wording'
import { Choice, Field, FieldGroup, SelectField, TextField } from '../controls/Field'
import { Picker } from '../controls/Picker'
import { Segmented } from '../controls/Segmented'
import { inOwnersOrder } from '../peers/order'
import { useFleet } from '../state/fleet'
import { readTeam } from './draft'
import { Fold } from './Fold'
import { bind, type Form } from './form'

type Presence = PeerConfig['presence']

/** A program has no hint for a presence that it cannot have. */
const PRESENCES: Record<Presence, { label: string; agent: string; program?: string }> = {
  'on-demand': {
    label: 'On demand',
    agent: 'It sleeps when idle, and mail wakes it into the same conversation.',
    program: 'It runs when you start it.',
  },
  ephemeral: {
    label: 'Ephemeral',
    agent: 'It takes each message in a fresh conversation, and then sleeps.',
  },
  'always-on': {
    label: 'Always on',
    agent: 'It starts with Muster, and is never put to sleep.',
    program: 'It starts with Muster.',
  },
}

interface TeamFieldsProps {
  form: Form
  /** The one that is being edited. */
  peer?: Peer
  host: string
}

/** How the peer lives and works with the others. */
export function TeamFields({ form, peer, host }: TeamFieldsProps): ReactNode {
  const { runtime, problems, change } = form
  const peers = useFleet((fleet) => fleet.peers)
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  const { presence, roles, mayControl, mailNotice, failover } = readTeam(form.draft, runtime)

  const kind = runtime.kind === 'agent' ? 'agent' : 'program'
  const presences = (Object.keys(PRESENCES) as Presence[])
    .filter((value) => PRESENCES[value][kind])
    .map((value) => ({ value, label: PRESENCES[value].label }))
  const seconds = runtimes.filter(({ id, kind }) => kind === 'agent' && id !== runtime.id)
  const clearable = runtimes
    .filter(({ controls }) => controls.some((control) => control !== 'interrupt'))
    .map(({ id }) => id)
  const controllable = inOwnersOrder(peers)
    .filter((other) => other.host === host)
    .filter(
      (other) =>
        mayControl.includes(other.id) ||
        (other.id !== peer?.id && clearable.includes(other.runtime)),
    )
    .map(({ id, name, description }) => ({ value: id, label: name, hint: description }))
  const summary = [
    PRESENCES[presence].label.toLowerCase(),
    roles.map((role) => `@${role}`).join(' '),
    mayControl.length > 0 && `controls ${countOf(mayControl.length, 'peer')}`,
    mailNotice && 'told of mail',
    failover && `fails over to ${seconds.find(({ id }) => id === failover)?.label ?? failover}`,
  ]

  return (
    <Fold
      label="Presence and mail"
      summary={summary.filter(Boolean).join(' · ')}
      hasProblem={Boolean(problems.roles ?? problems.mayControl)}
    >
      <FieldGroup label="Presence">
        <Segmented
          label="Presence"
          value={presence}
          segments={presences}
          onChange={(chosen) => change({ presence: chosen })}
        />
        <p className="field-hint">{PRESENCES[presence][kind]}</p>
      </FieldGroup>
      <div className="field-row">
        <TextField
          label="Roles"
          placeholder="backend, reviewer"
          hint="Mail to @role reaches every peer that has it."
          suggestions={[...new Set(peers.flatMap((other) => other.roles))]}
          {...bind(form, 'roles')}
        />
        {runtime.kind === 'agent' && seconds.length > 0 && (
          <SelectField
            label="When it is limited"
            hint="Only for a message that it has not begun."
            options={[
              { value: '', label: 'Wait' },
              ...seconds.map(({ id, label }) => ({ value: id, label: `Fail over to ${label}` })),
            ]}
            value={failover ?? ''}
            onChange={(chosen) => change({ failover: chosen || null })}
          />
        )}
      </div>
      {controllable.length + mayControl.length > 0 && (
        <Field
          label="May clear or compact"
          hint="It can end or shorten the conversations of these peers without asking you."
          problem={problems.mayControl}
        >
          {(attributes) => (
            <Picker
              placeholder="Nobody"
              options={controllable}
              value={mayControl}
              onChange={(chosen) => change({ mayControl: chosen })}
              {...attributes}
            />
          )}
        </Field>
      )}
      {runtime.kind === 'program' && (
        <Choice
          type="checkbox"
          label="Tell it of new mail"
          hint="One line is pasted into its terminal. It reads the mail with muster mailbox."
          checked={mailNotice}
          onChange={(on) => change({ mailNotice: on })}
        />
      )}
    </Fold>
  )
}
