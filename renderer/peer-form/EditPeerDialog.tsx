import { type ReactNode, useState } from 'react'
import { isRunning, LOCAL_HOST, type Peer } from '#shared/peer'
import { tiersOn } from '#shared/preset'
import { engine } from '../bridge'
import { Dialog } from '../controls/Dialog'
import { Choice, TextField } from '../controls/Field'
import { FormButtons } from '../dialogs/FormButtons'
import { useSubmission } from '../dialogs/use-submission'
import { useCatalog } from '../presets/queries'
import { useRuntime, useUserHome } from '../state/fleet'
import { closeDialog } from '../state/view'
import { changesBetween, draftOf, readDraft } from './draft'
import { IdentityFields, MoreFields, PermissionFields } from './PeerFields'
import { SetupFields } from './SetupFields'
import { TeamFields } from './TeamFields'
import { useDraft } from './use-draft'

export function EditPeerDialog({ peer: running }: { peer: Peer }): ReactNode {
  const peer = { ...running, ...running.ownSettings }
  const home = useUserHome()
  const runtime = useRuntime(peer)
  const { accept, ...state } = useDraft(() => draftOf(peer, home))
  const catalog = useCatalog().value
  const [dropVariables, setDropVariables] = useState(false)
  const { busy, error, submit } = useSubmission()
  if (!runtime) {
    return (
      <Dialog title={`Edit ${peer.name}`} onClose={closeDialog}>
        <p>This version of Muster does not know the runtime “{peer.runtime}”.</p>
      </Dialog>
    )
  }

  const form = { ...state, runtime }
  const save = (): void => {
    const { config, envFile: path, problems } = readDraft(state.draft, runtime, home)
    const envFile = path ?? (dropVariables ? null : undefined)
    if (!accept(problems)) return
    const changes = changesBetween(readDraft(draftOf(peer, home), runtime, home).config, config)
    submit(() => engine.call('peer.update', { peer: peer.id, changes, envFile }))
  }
  return (
    <Dialog
      wide
      title={`Edit ${peer.name}`}
      error={error}
      onClose={closeDialog}
      onSubmit={save}
      footer={
        <>
          <p className="field-hint spacer">
            {runtime.label}
            {isRunning(peer.status) && ' · launch settings apply from its next start'}
          </p>
          <FormButtons verb="Save" busy={busy} />
        </>
      }
    >
      <IdentityFields
        form={form}
        folder={
          peer.host !== LOCAL_HOST && (
            <TextField
              mono
              readOnly
              label={`Folder on ${peer.host}`}
              value={peer.cwd}
              onChange={() => {}}
            />
          )
        }
      />
      <PermissionFields form={form} />
      <SetupFields
        form={form}
        bindings={catalog ? tiersOn(catalog, runtime) : state.draft.bindings}
      />
      <TeamFields form={form} peer={peer} host={peer.host} />
      <MoreFields form={form} startOpen>
        {peer.envNames.length > 0 && (
          <Choice
            type="checkbox"
            label="Forget its variables"
            hint={peer.envNames.join(', ')}
            checked={dropVariables}
            onChange={setDropVariables}
          />
        )}
      </MoreFields>
    </Dialog>
  )
}
