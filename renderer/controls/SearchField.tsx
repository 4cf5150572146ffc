import type { ReactNode } from 'react'

interface SearchFieldProps {
  id?: string
  label: string
  placeholder: string
  /** The id of the list that it narrows. */
  listId: string
  value: string
  onChange(value: string): void
  onEnter?(): void
}

/** The most that the engine searches for. */
const MAX_LENGTH = 500

/** The field above a list. Down goes to the list, and Escape clears it. */
export function SearchField(props: SearchFieldProps): ReactNode {
  const { label, listId, onChange, onEnter, ...input } = props
  return (
    <input
      {...input}
      className="input"
      aria-label={label}
      spellCheck={false}
      maxLength={MAX_LENGTH}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing) return
        if (event.key === 'Escape') onChange('')
        else if (event.key === 'ArrowDown') document.getElementById(listId)?.focus()
        else if (event.key === 'Enter' && onEnter) onEnter()
        else return
        event.preventDefault()
      }}
    />
  )
}
