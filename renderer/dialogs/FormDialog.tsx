import { type ReactNode, useState } from 'react'
import { Dialog } from '../controls/Dialog'
import { Choice, SelectField, TextAreaField, TextField } from '../controls/Field'
import { closeDialog } from '../state/view'
import { FormButtons } from './FormButtons'
import { useSubmission } from './use-submission'

export interface FormField {
  label: string
  /** A `switch` has the value `on`, or none. */
  kind?: 'lines' | 'switch'
  options?: { value: string; label: string }[]
  initial?: string
  placeholder?: string
  hint?: string
  /** Shown in place of the hint, as it is written. */
  code?: string
}

/** A plain form, whose values the engine checks. */
export interface Form {
  title: string
  verb: string
  fields: Record<string, FormField>
  /** Under the fields. */
  Extra?(props: { busy: boolean }): ReactNode
  submit(values: Record<string, string>): Promise<unknown>
  onDone?(): void
}

export function FormDialog({ title, verb, fields, Extra, submit: send, onDone }: Form): ReactNode {
  const entries = Object.entries(fields)
  const [values, setValues] = useState(() =>
    Object.fromEntries(
      entries.map(([key, { initial, options }]) => [key, initial ?? options?.[0]?.value ?? '']),
    ),
  )
  const { busy, error, submit } = useSubmission()
  return (
    <Dialog
      wide
      title={title}
      error={error}
      onClose={closeDialog}
      onSubmit={() => submit(() => send(values), onDone)}
      footer={<FormButtons verb={verb} busy={busy} />}
    >
      {entries.map(([key, { label, kind, options, placeholder, code, ...field }], index) => {
        const hint = code ? <span className="code">{code}</span> : field.hint
        const value = values[key] ?? ''
        const onChange = (text: string): void => setValues({ ...values, [key]: text })
        const shared = { label, hint, value, onChange }
        if (options) return <SelectField key={key} options={options} {...shared} />
        if (kind === 'switch')
          return (
            <Choice
              key={key}
              type="checkbox"
              label={label}
              hint={hint}
              checked={value !== ''}
              onChange={(on) => onChange(on ? 'on' : '')}
            />
          )
        const Text = kind === 'lines' ? TextAreaField : TextField
        return (
          <Text
            key={key}
            data-autofocus={index === 0 || undefined}
            placeholder={placeholder}
            {...shared}
          />
        )
      })}
      {Extra && <Extra busy={busy} />}
    </Dialog>
  )
}
