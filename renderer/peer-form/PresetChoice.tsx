import { type ReactNode, useState } from 'react'
import { type Catalog, isTaken, type Preset, Setup } from '#shared/preset'
import { messageOf } from '#shared/refusal'
import { capitalized } from '#shared/wording'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { FieldGroup, TextField } from '../controls/Field'
import { Segmented } from '../controls/Segmented'
import type { Form } from './form'
import { followsPreset } from './setup-draft'

interface PresetChoiceProps {
  form: Form
  catalog: Catalog
  onChoose(preset: Preset): void
}

export function PresetChoice({ form, catalog, onChoose }: PresetChoiceProps): ReactNode {
  const [last, setLast] = useState(catalog.default)
  const [saving, setSaving] = useState(false)
  const followed = catalog.presets.filter((preset) => followsPreset(form.draft, preset))
  const current = followed.find(({ name }) => name === last) ?? followed[0]
  return (
    <FieldGroup label="Preset">
      <div className="peer-presets">
        <Segmented
          label="Preset"
          value={current?.name ?? ''}
          segments={catalog.presets.map(({ name }) => ({ value: name, label: capitalized(name) }))}
          onChange={(chosen) => {
            const preset = catalog.presets.find(({ name }) => name === chosen)
            setLast(chosen)
            if (preset) onChoose(preset)
          }}
        />
        {!current && !saving && (
          <Button tone="ghost" onClick={() => setSaving(true)}>
            Save as a preset…
          </Button>
        )}
      </div>
      <p className="field-hint">{current ? current.description : 'Your own set-up.'}</p>
      {!current && saving && (
        <SavePreset form={form} catalog={catalog} onSaved={() => setSaving(false)} />
      )}
      {catalog.problems.map(({ message }) => (
        <p key={message} className="field-problem">
          {message}
        </p>
      ))}
    </FieldGroup>
  )
}

function SavePreset(props: { form: Form; catalog: Catalog; onSaved(): void }): ReactNode {
  const { form, catalog, onSaved } = props
  const [typed, setTyped] = useState('')
  const [problem, setProblem] = useState<string>()
  const name = typed.trim().toLowerCase()
  const taken = isTaken(catalog, name)
  const save = (): void => {
    const preset = { ...Setup.parse(form.draft), name, description: '', runtime: form.runtime.id }
    engine.call('preset.save', { preset }).then(onSaved, (error) => setProblem(messageOf(error)))
  }
  return (
    <TextField
      autoFocus
      label="Preset name"
      value={typed}
      problem={problem}
      trailing={<Button onClick={save}>{taken ? 'Replace preset' : 'Save preset'}</Button>}
      onChange={(text) => {
        setTyped(text)
        setProblem(undefined)
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.nativeEvent.isComposing) return
        // It would otherwise start the peer.
        event.preventDefault()
        save()
      }}
    />
  )
}
