import { type ReactNode, useRef, useState } from 'react'
import { withTilde } from '#shared/paths'
import type { Runtime } from '#shared/runtime'
import { engine } from '../bridge'
import { Dialog } from '../controls/Dialog'
import { Choice, FieldGroup, TextAreaField, TextField } from '../controls/Field'
import { FormButtons } from '../dialogs/FormButtons'
import { useSubmission } from '../dialogs/use-submission'
import { waitsForOwner } from '../peers/actions'
import { peerIn, useFleet, useUserHome } from '../state/fleet'
import { closeDialog, currentPeer, goTo } from '../state/view'
import { EMPTY_DRAFT, type Reading, readDraft, suggestName } from './draft'
import { InstallationNote } from './InstallationNote'
import { bind, IdentityFields, MoreFields, PermissionFields } from './PeerFields'
import { TeamFields } from './TeamFields'
import { useDraft } from './use-draft'

export function NewPeerDialog(): ReactNode {
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  const [chosen, setChosen] = useState<string>()
  const runtime = runtimes.find(({ id }) => id === chosen) ?? runtimes[0]
  if (!runtime) {
    return (
      <Dialog title="New peer" onClose={closeDialog}>
        <p className="muted">Waiting for the engine…</p>
      </Dialog>
    )
  }
  return (
    <NewPeerForm runtime={runtime}>
      <FieldGroup label="Runtime">
        <div className="choice-cards">
          {runtimes.map((option) => (
            <Choice
              key={option.id}
              type="radio"
              name="runtime"
              label={option.label}
              hint={
                option.kind === 'agent' ? (
                  <InstallationNote runtime={option} />
                ) : (
                  'A shell, a dev server, any program'
                )
              }
              checked={option === runtime}
              onChange={() => setChosen(option.id)}
            />
          ))}
        </div>
      </FieldGroup>
    </NewPeerForm>
  )
}

function NewPeerForm({ runtime, children }: { runtime: Runtime; children: ReactNode }): ReactNode {
  const home = useUserHome()
  const { accept, ...state } = useDraft(() => ({
    ...EMPTY_DRAFT,
    cwd: withTilde(currentPeer()?.cwd ?? '', home),
  }))
  const { busy, error, submit } = useSubmission()
  const [taken] = useState(() => useFleet.getState().peers.map(({ name }) => name))
  const suggested = suggestName(state.draft.cwd, taken)
  const added = useRef<string>(null)
  const form = { ...state, runtime }

  const addAndStart = async ({ config, envFile, resume, task }: Reading): Promise<string> => {
    // The peer of a failed try is replaced, not updated, since its runtime and session are fixed
    // and its first task may still be queued.
    const earlier = peerIn(useFleet.getState(), added.current)
    if (earlier) await engine.call('peer.remove', { peer: earlier.id })
    const { id } = await engine.call('peer.add', {
      ...config,
      runtime: runtime.id,
      envFile,
      resume,
    })
    added.current = id
    await engine.call('peer.start', { peer: id, task }).catch((failure: unknown) => {
      if (!waitsForOwner(failure)) throw failure
    })
    return id
  }

  return (
    <Dialog
      wide
      title="New peer"
      error={error}
      onClose={closeDialog}
      onSubmit={() => {
        const name = state.draft.name.trim() || suggested
        const reading = readDraft({ ...state.draft, name }, runtime, home)
        if (accept(reading.problems)) submit(() => addAndStart(reading), goTo)
      }}
      footer={<FormButtons verb={busy ? 'Starting…' : 'Start peer'} busy={busy} />}
    >
      {children}
      <IdentityFields form={form} suggested={suggested} />
      {runtime.kind === 'agent' && (
        <TextAreaField
          label="First task"
          placeholder="Optional. You can also type into its terminal."
          {...bind(form, 'task')}
        />
      )}
      <PermissionFields form={form} />
      <TeamFields form={form} />
      <MoreFields form={form}>
        {runtime.kind === 'agent' && (
          <TextField
            mono
            label="Session to adopt"
            hint="The id of a conversation begun elsewhere in this folder, to go on with here."
            {...bind(form, 'resume')}
          />
        )}
      </MoreFields>
    </Dialog>
  )
}
