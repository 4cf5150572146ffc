import { type ReactNode, useRef, useState } from 'react'
import { splitName } from '#shared/host'
import { suggestName } from '#shared/names'
import { withTilde } from '#shared/paths'
import { DEFAULT_CONFIG, LOCAL_HOST } from '#shared/peer'
import { bindingsFor, type Catalog, type Preset, tiersOn, usesTiers } from '#shared/preset'
import type { Params } from '#shared/protocol/commands'
import type { Runtime } from '#shared/runtime'
import type { Bindings } from '#shared/tier'
import { engine } from '../bridge'
import { Dialog } from '../controls/Dialog'
import { Choice, FieldGroup, TextAreaField, TextField } from '../controls/Field'
import { FormButtons } from '../dialogs/FormButtons'
import { SetupOutput } from '../dialogs/SetupOutput'
import { useSubmission } from '../dialogs/use-submission'
import { waitsForOwner } from '../peers/actions'
import { useCatalog } from '../presets/queries'
import { peerIn, useFleet } from '../state/fleet'
import { useLatestAnswer } from '../state/query'
import { closeDialog, currentPeer, goTo } from '../state/view'
import { EMPTY_DRAFT, readDraft } from './draft'
import { bind } from './form'
import { InstallationNote } from './InstallationNote'
import { IdentityFields, MoreFields, PermissionFields } from './PeerFields'
import { CloneChoice, HostChoice, WorkspaceField } from './PlaceFields'
import { PreflightPanel } from './PreflightPanel'
import { PresetChoice } from './PresetChoice'
import { usePlace } from './place'
import { SetupFields } from './SetupFields'
import { presetChanges, tierChanges } from './setup-draft'
import { TeamFields } from './TeamFields'
import { useDraft } from './use-draft'
import { WorktreeFields } from './WorktreeFields'
import { orderOf, runsSetup, type WorktreeDraft } from './worktree-draft'

/** A pause in typing. */
const PREFLIGHT_AFTER_MS = 120

export function NewPeerDialog(): ReactNode {
  const all = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  const [first, ...rest] = all.filter(({ kind }) => kind !== 'router')
  const { value, error } = useCatalog()
  // The form outlives a lost connection, with what was typed.
  const known = useRef(value)
  known.current = value ?? known.current
  if (first && known.current)
    return <NewPeerForm runtimes={[first, ...rest]} catalog={known.current} />
  if (first && !error) return null
  return (
    <Dialog title="New peer" error={error} onClose={closeDialog}>
      <p className="muted">Waiting for the engine…</p>
    </Dialog>
  )
}

function currentFolder(): string {
  const peer = currentPeer()
  return peer?.host === LOCAL_HOST ? peer.cwd : ''
}

interface NewPeerFormProps {
  runtimes: [Runtime, ...Runtime[]]
  catalog: Catalog
}

function NewPeerForm({ runtimes, catalog }: NewPeerFormProps): ReactNode {
  const place = usePlace()
  const { host, home, order: workspace } = place
  const isFar = host !== LOCAL_HOST
  const tiersOf = (one: Runtime): Bindings => tiersOn(catalog, one)
  const runtimeOf = (preset?: Preset): Runtime | undefined =>
    runtimes.find(({ id }) => id === preset?.runtime)
  const initial = catalog.presets.find(({ name }) => name === catalog.default)
  const agentsPromptMode = useRef(initial?.promptMode ?? DEFAULT_CONFIG.promptMode)
  const [runtime, setRuntime] = useState(runtimeOf(initial) ?? runtimes[0])
  const { accept, ...state } = useDraft(() => ({
    ...EMPTY_DRAFT,
    ...(initial && presetChanges(initial, runtime, tiersOf(runtime))),
    cwd: withTilde(currentFolder(), home),
  }))
  const { draft, change } = state
  const form = { ...state, runtime: place.runtimes.find(({ id }) => id === runtime.id) ?? runtime }
  const { busy, error, submit } = useSubmission()
  const [others] = useState(() => useFleet.getState().peers.map(({ name }) => splitName(name)))
  const taken = others.filter((other) => other.host === host).map(({ own }) => own)
  const cwd = isFar ? (place.chosen?.path ?? '') : draft.cwd
  const suggested = suggestName(cwd, taken)
  /** The peer of the latest try. */
  const [tried, setTried] = useState<string>()

  const reading = readDraft({ ...draft, cwd, name: draft.name.trim() || suggested }, runtime, home)
  const { config, envFile, resume, task, problems } = reading
  const [tree, setTree] = useState<WorktreeDraft>({ on: false, branch: '', base: '' })
  const worktree = workspace?.clone ? undefined : orderOf(tree, config.name)
  const params: Params<'peer.add'> = {
    ...config,
    runtime: runtime.id,
    envFile,
    resume,
    worktree,
    workspace,
  }
  const [lacking] = Object.values(problems)
  const reserved = useRef<string>(undefined)
  const preflight = useLatestAnswer(
    lacking || busy ? null : JSON.stringify([params, host, tried]),
    async (client) => {
      const id = reserved.current
      const answer = await client.call('peer.preflight', { ...params, id, replacing: tried }, host)
      reserved.current = answer.id
      return { ...answer, folder: params.cwd }
    },
    { afterMs: PREFLIGHT_AFTER_MS },
  )

  const script = preflight.value?.folder === config.cwd ? preflight.value.worktree?.setup : null

  const addAndStart = async (): Promise<string> => {
    // It throws if the owner's tiers could not be read, and the built-in ones stood in.
    if (usesTiers(config)) bindingsFor(catalog, runtime)
    // The peer of a failed try is replaced, not updated, since its runtime and session are fixed
    // and its first task may still be queued.
    const earlier = peerIn(useFleet.getState(), tried ?? null)
    if (earlier) await engine.call('peer.remove', { peer: earlier.id })
    // A script that has not been shown is left to the engine, which refuses it unless accepted before.
    const skipped = worktree && script && !runsSetup(tree, script)
    const order = skipped ? { ...worktree, setup: 'skip' } : worktree
    const added = { ...params, worktree: order, id: reserved.current }
    const { id } = await engine.call('peer.add', added, host)
    reserved.current = undefined
    setTried(id)
    await engine.call('peer.start', { peer: id, task }).catch((failure: unknown) => {
      if (!waitsForOwner(failure)) throw failure
    })
    return id
  }
  const chooseRuntime = (next: Runtime): void => {
    setRuntime(next)
    const bindings = tiersOf(next)
    change({
      ...(draft.tier ? tierChanges(draft.tier, next, bindings) : { bindings }),
      // To keep a prompt from a program says nothing about an agent.
      ...(runtime.kind === 'program' && { promptMode: agentsPromptMode.current }),
    })
    if (runtime.kind === 'agent') agentsPromptMode.current = draft.promptMode
  }
  const choosePreset = (preset: Preset): void => {
    const next = runtimeOf(preset) ?? runtime
    setRuntime(next)
    change(presetChanges(preset, next, tiersOf(next)))
  }

  return (
    <Dialog
      split
      title="New peer"
      error={error}
      onClose={closeDialog}
      onSubmit={() => accept(problems) && submit(addAndStart, goTo)}
      footer={<FormButtons verb={busy ? 'Starting…' : 'Start peer'} busy={busy} />}
    >
      <div className="peer-fields">
        <HostChoice place={place} />
        <RuntimeChoice runtimes={runtimes} host={host} value={runtime} onChange={chooseRuntime} />
        {runtime.kind === 'agent' && (
          <PresetChoice form={form} catalog={catalog} onChoose={choosePreset} />
        )}
        <IdentityFields
          form={form}
          suggested={suggested}
          folder={isFar && <WorkspaceField place={place} />}
        />
        <CloneChoice place={place} />
        {!workspace?.clone && (
          <WorktreeFields draft={tree} name={config.name} script={script} onChange={setTree} />
        )}
        {runtime.kind === 'agent' && (
          <TextAreaField
            label="First task"
            placeholder="Optional. You can also type into its terminal."
            {...bind(form, 'task')}
          />
        )}
        <PermissionFields form={form} />
        <SetupFields form={form} bindings={tiersOf(runtime)} />
        <TeamFields form={form} host={host} />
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
      </div>
      <PreflightPanel
        config={{ ...DEFAULT_CONFIG, ...config, runtime: runtime.id }}
        answer={preflight}
        runtime={runtime}
        lacking={lacking}
      >
        <SetupOutput busy={busy} />
      </PreflightPanel>
    </Dialog>
  )
}

interface RuntimeChoiceProps {
  runtimes: Runtime[]
  host: string
  value: Runtime
  onChange(runtime: Runtime): void
}

function RuntimeChoice({ runtimes, host, value, onChange }: RuntimeChoiceProps): ReactNode {
  return (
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
                <InstallationNote runtime={option} host={host} />
              ) : (
                'A shell, a dev server, any program'
              )
            }
            checked={option.id === value.id}
            onChange={() => onChange(option)}
          />
        ))}
      </div>
    </FieldGroup>
  )
}
