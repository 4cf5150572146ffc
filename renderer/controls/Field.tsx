import { type ComponentProps, type ReactNode, useId } from 'react'
import './field.css'

interface ControlAttributes {
  id: string
  className: string
  'aria-describedby': string
  'aria-invalid': boolean
}

interface FieldProps {
  label: string
  hint?: ReactNode
  problem?: string | undefined
  mono?: boolean
  /** Sits beside the control, such as a button that opens a picker. */
  trailing?: ReactNode
}

/** Ties a label, and a hint or a problem, to whichever control `children` draws. */
export function Field(
  props: FieldProps & { children(attributes: ControlAttributes): ReactNode },
): ReactNode {
  const { label, hint, problem, mono, trailing, children } = props
  const id = useId()
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      <div className="field-control">
        {children({
          id,
          className: mono ? 'input mono' : 'input',
          'aria-describedby': `${id}-note`,
          'aria-invalid': problem !== undefined,
        })}
        {trailing}
      </div>
      <p id={`${id}-note`} className={problem ? 'field-problem' : 'field-hint'}>
        {problem ?? hint}
      </p>
    </div>
  )
}

interface TextFieldProps extends FieldProps, Omit<ComponentProps<'input'>, 'onChange'> {
  onChange(value: string): void
  suggestions?: readonly string[]
}

export function TextField(props: TextFieldProps): ReactNode {
  const { label, hint, problem, mono, trailing, onChange, suggestions, ...input } = props
  const listId = useId()
  return (
    <Field label={label} hint={hint} problem={problem} mono={mono} trailing={trailing}>
      {(attributes) => (
        <>
          <input
            spellCheck={false}
            list={suggestions && listId}
            onChange={(event) => onChange(event.target.value)}
            {...attributes}
            {...input}
          />
          {suggestions && (
            <datalist id={listId}>
              {suggestions.map((suggestion) => (
                <option key={suggestion} value={suggestion} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  )
}

interface TextAreaFieldProps extends FieldProps, Omit<ComponentProps<'textarea'>, 'onChange'> {
  onChange(value: string): void
}

export function TextAreaField(props: TextAreaFieldProps): ReactNode {
  const { label, hint, problem, mono, onChange, ...textarea } = props
  return (
    <Field label={label} hint={hint} problem={problem} mono={mono}>
      {(attributes) => (
        <textarea
          spellCheck={false}
          onChange={(event) => onChange(event.target.value)}
          {...attributes}
          {...textarea}
        />
      )}
    </Field>
  )
}

interface SelectFieldProps<T> extends FieldProps {
  options: readonly { value: T; label: string }[]
  value: T
  disabled?: boolean
  onChange(value: T): void
}

export function SelectField<T extends string>(props: SelectFieldProps<T>): ReactNode {
  const { options, value, disabled, onChange, ...field } = props
  const choose = (index: number): void => options[index] && onChange(options[index].value)
  return (
    <Field {...field}>
      {(attributes) => (
        <select
          onChange={(event) => choose(event.target.selectedIndex)}
          value={value}
          disabled={disabled}
          {...attributes}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

interface ChoiceProps extends Omit<ComponentProps<'input'>, 'onChange' | 'type'> {
  type: 'checkbox' | 'radio'
  label: ReactNode
  hint?: ReactNode
  onChange(checked: boolean): void
}

export function Choice({ label, hint, onChange, ...input }: ChoiceProps): ReactNode {
  const id = useId()
  return (
    <label className="choice">
      <input
        aria-labelledby={`${id}-label`}
        aria-describedby={`${id}-hint`}
        onChange={(event) => onChange(event.target.checked)}
        {...input}
      />
      <span id={`${id}-label`}>{label}</span>
      <span id={`${id}-hint`} className="field-hint">
        {hint}
      </span>
    </label>
  )
}

export function FieldGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="field">
      <legend className="field-label">{label}</legend>
      {children}
    </fieldset>
  )
}
