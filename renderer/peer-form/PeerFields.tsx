import type { ReactNode } from 'react'
import { withTilde } from '#shared/paths'
import { LOCAL_HOST, type Trust } from '#shared/peer'
import { hasEffort } from '#shared/preset'
import type { Runtime } from '#shared/runtime'
import { Choice, FieldGroup, SelectField, TextAreaField, TextField } from '../controls/Field'
import { Segmented } from '../controls/Segmented'
import { ProgramPrompt } from '../peers/ProgramPrompt'
import { useFleet, useUserHome } from '../state/fleet'
import { needsShell } from './command-line'
import type { Draft } from './draft'
import { Fold } from './Fold'
import { bind, type Form } from './form'
import { PathField } from './PathField'
import './peer-form.css'

interface IdentityFieldsProps {
  form: Form
  suggested?: string
  /** In the place of the field for a folder of this machine. */
  folder?: ReactNode
}

export function IdentityFields({ form, suggested, folder }: IdentityFieldsProps): ReactNode {
  const home = useUserHome()
  const peers = useFleet((fleet) => fleet.peers)
  const own = peers.filter(({ host }) => host === LOCAL_HOST)
  const folders = [...new Set(own.map(({ cwd }) => withTilde(cwd, home)))]
  return (
    <>
      <div className="peer-identity">
        <TextField data-autofocus label="Name" placeholder={suggested} {...bind(form, 'name')} />
        {folder || (
          <PathField
            label="Folder"
            kind="folder"
            placeholder="~/code/project"
            suggestions={folders}
            {...bind(form, 'cwd')}
          />
        )}
      </div>
      {form.runtime.kind === 'program' && (
        <TextField
          mono
          label="Program"
          placeholder="npm run dev"
          hint={
            needsShell(form.draft.program)
              ? 'This line has shell syntax, so it runs through sh -c.'
              : 'The program and its arguments, as you would type them.'
          }
          {...bind(form, 'program')}
        />
      )}
      {form.runtime.kind === 'program' && form.runtime.settings.includes('promptMode') && (
        <ProgramPrompt
          mode={form.draft.promptMode}
          hint="In $MUSTER_PROMPT_FILE. It is then marked for a reload when that changes."
          onChange={(promptMode) => form.change({ promptMode })}
        />
      )}
    </>
  )
}

const TRUST: { key: keyof Trust; label: string; hint: string }[] = [
  {
    key: 'folder',
    label: 'Trust this folder',
    hint: 'The agent follows the instructions and applies the settings that it finds there, hooks included.',
  },
  {
    key: 'mcp',
    label: 'Start the MCP servers that the folder lists',
    hint: 'They are programs, and run with your permissions.',
  },
  {
    key: 'imports',
    label: 'Let its instructions import outside files',
    hint: 'Instructions in the folder may pull in files from elsewhere on this machine.',
  },
]

export function PermissionFields({ form: { draft, runtime, change } }: { form: Form }): ReactNode {
  return (
    <>
      {runtime.settings.includes('approval') && (
        <FieldGroup label="Before it acts">
          <div className="choice-cards">
            <Choice
              type="radio"
              name="approval"
              label="Ask me (gated)"
              hint="Its requests come to you as cards."
              checked={draft.approval === 'gated'}
              onChange={() => change({ approval: 'gated' })}
            />
            <Choice
              type="radio"
              name="approval"
              label="Never ask (yolo)"
              hint={runtime.yoloRefusal ? 'Not available here.' : 'It runs and edits as it likes.'}
              disabled={runtime.yoloRefusal !== null || draft.tier === 'sweep'}
              checked={draft.approval === 'yolo'}
              onChange={() => change({ approval: 'yolo' })}
            />
          </div>
          {draft.approval === 'gated' && (
            <p className="field-hint">
              {draft.tier === 'sweep' ? 'A sweep can only read.' : runtime.gating}
            </p>
          )}
          {draft.approval === 'yolo' && runtime.settings.includes('breakers') && (
            <Choice
              type="checkbox"
              label="Say yes to its circuit breakers too"
              hint="It still stops at a dangerous delete. With this, Muster allows that and logs it."
              checked={draft.breakers === 'allow'}
              onChange={(on) => change({ breakers: on ? 'allow' : 'ask' })}
            />
          )}
          <p className="field-hint">{runtime.yoloRefusal}</p>
        </FieldGroup>
      )}
      {runtime.settings.includes('trust') && (
        <FieldGroup label="Say yes for me when it starts">
          {TRUST.filter(({ key }) => runtime.trusts.includes(key)).map(({ key, label, hint }) => (
            <Choice
              key={key}
              type="checkbox"
              label={label}
              hint={hint}
              checked={draft.trust[key]}
              onChange={(on) => change({ trust: { ...draft.trust, [key]: on } })}
            />
          ))}
        </FieldGroup>
      )}
    </>
  )
}

const DISPLAYS = [
  { value: 'inline', label: 'Inline, with scrollback' },
  { value: 'fullscreen', label: 'Full screen' },
] as const

const FOLDED: (keyof Draft)[] = [
  'description',
  'model',
  'effort',
  'disallowedTools',
  'writableRoots',
  'args',
  'envFile',
]

interface MoreFieldsProps {
  form: Form
  startOpen?: boolean
  children: ReactNode
}

export function MoreFields({ form, startOpen = false, children }: MoreFieldsProps): ReactNode {
  const { draft, runtime, problems, change } = form
  const offers = (setting: Runtime['settings'][number]): boolean =>
    runtime.settings.includes(setting)
  return (
    <Fold
      label="More options"
      startOpen={startOpen}
      hasProblem={FOLDED.some((key) => problems[key])}
    >
      <TextField label="Description" placeholder="What it is for" {...bind(form, 'description')} />
      {(offers('model') || offers('effort')) && (
        <div className="field-row">
          {offers('model') && (
            <TextField
              label="Model"
              placeholder="Default"
              suggestions={runtime.models}
              {...bind(form, 'model')}
              onChange={(model) =>
                change({ model, ...(!hasEffort(runtime, model.trim()) && { effort: '' }) })
              }
            />
          )}
          {offers('effort') && (
            <SelectField
              label="Effort"
              options={[...new Set(['', ...runtime.efforts, draft.effort])].map((effort) => ({
                value: effort,
                label: effort || 'Default',
              }))}
              {...bind(form, 'effort')}
            />
          )}
        </div>
      )}
      {offers('display') && (
        <FieldGroup label="Display">
          <Segmented
            label="Display"
            value={draft.display}
            segments={DISPLAYS}
            onChange={(display) => change({ display })}
          />
        </FieldGroup>
      )}
      {offers('disallowedTools') && (
        <TextAreaField
          mono
          label="Disallowed tools"
          placeholder="One to a line"
          {...bind(form, 'disallowedTools')}
        />
      )}
      {offers('writableRoots') && (
        <TextAreaField
          mono
          label="Writable folders"
          placeholder="One to a line"
          hint="It changes files in these without asking, as it does in its own folder."
          {...bind(form, 'writableRoots')}
        />
      )}
      {runtime.kind === 'agent' && (
        <TextField
          mono
          label="Extra arguments"
          hint="They go last on its command line."
          {...bind(form, 'args')}
        />
      )}
      <PathField
        label="Environment file"
        kind="file"
        hint="NAME=value lines. Muster reads the file once, now, and keeps the variables."
        {...bind(form, 'envFile')}
      />
      {children}
    </Fold>
  )
}
