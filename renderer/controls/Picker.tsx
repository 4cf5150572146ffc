// biome-ignore-all lint/a11y: the input holds the focus and takes the keys for its options
import { X } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import { search } from './search'
import './picker.css'

export interface Option {
  value: string
  label: string
  hint?: string
}

interface PickerProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  options: readonly Option[]
  /** One that is no longer among the options stays, marked as gone, until it is taken out. */
  value: readonly string[]
  onChange(value: string[]): void
}

/** Picks several of the options: type to narrow them, Enter to add one, Backspace to drop the last. */
export function Picker({
  options,
  value,
  onChange,
  placeholder,
  ...input
}: PickerProps): ReactNode {
  const id = useId()
  const [query, setQuery] = useState('')
  const [place, setPlace] = useState<number | null>(null)
  const left = options.filter((option) => !value.includes(option.value))
  const found = search(left, query, ({ label }) => label)
  const open = place !== null && (found.length > 0 || query !== '')
  const active = open ? Math.min(place, found.length - 1) : -1

  const close = (): void => {
    setQuery('')
    setPlace(null)
  }
  const add = (option: Option | undefined): void => {
    if (!option) return
    onChange([...value, option.value])
    close()
  }
  const move = (step: 1 | -1): void => {
    const next = open ? (active + step + found.length) % Math.max(found.length, 1) : 0
    setPlace(next)
    document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: 'nearest' })
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey, nativeEvent } = event
    if (nativeEvent.isComposing) return
    if (key === 'Tab' && query !== '') add(found[active])
    if (key === 'ArrowDown') move(1)
    else if (key === 'ArrowUp') move(-1)
    else if (key === 'Backspace' && query === '') onChange(value.slice(0, -1))
    // Half a name must not be left out of what is submitted.
    else if (key === 'Enter' && (query !== '' || !(ctrlKey || metaKey))) add(found[active])
    else if (key === ',' || key === ' ') add(query ? found[active] : undefined)
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    <Popover.Root open={open}>
      <Popover.Anchor className="picker">
        {value.map((chosen) => {
          const label = options.find((option) => option.value === chosen)?.label
          return (
            <Chip
              key={chosen}
              label={label ?? 'no longer there'}
              gone={label === undefined}
              onRemove={() => onChange(value.filter((other) => other !== chosen))}
            />
          )
        })}
        <input
          {...input}
          className={undefined}
          role="combobox"
          spellCheck={false}
          aria-expanded={open}
          aria-controls={open ? id : undefined}
          aria-activedescendant={active >= 0 ? `${id}-${active}` : undefined}
          placeholder={value.length === 0 ? placeholder : undefined}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value)
            setPlace(0)
          }}
          onClick={() => setPlace(0)}
          onBlur={() => {
            add(found.find(({ label }) => label === query.trim()))
            close()
          }}
          onKeyDown={onKeyDown}
        />
      </Popover.Anchor>
      <Popover.Content
        id={id}
        className="menu picker-options"
        role="listbox"
        align="start"
        sideOffset={4}
        collisionPadding={8}
        onOpenAutoFocus={(event) => event.preventDefault()}
        onCloseAutoFocus={(event) => event.preventDefault()}
        onEscapeKeyDown={close}
        onMouseDown={(event) => event.preventDefault()}
      >
        {found.map((option, index) => (
          <div
            key={option.value}
            id={`${id}-${index}`}
            className="menu-item"
            role="option"
            aria-selected={index === active}
            data-highlighted={index === active || undefined}
            onMouseMove={() => setPlace(index)}
            onClick={() => add(option)}
          >
            {option.label} <span className="muted truncate">{option.hint}</span>
          </div>
        ))}
        {found.length === 0 && <p className="menu-item muted">Nothing matches.</p>}
      </Popover.Content>
    </Popover.Root>
  )
}

interface ChipProps {
  label: string
  icon?: ReactNode
  title?: string
  gone?: boolean
  onRemove(): void
}

export function Chip({ label, icon, title, gone, onRemove }: ChipProps): ReactNode {
  return (
    <span className="chip" title={title} data-gone={gone || undefined}>
      {icon}
      <span className="truncate">{label}</span>
      <button type="button" aria-label={`Remove ${label}`} onClick={onRemove}>
        <X />
      </button>
    </span>
  )
}
