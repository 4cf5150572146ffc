import type { ISearchResultChangeEvent } from '@xterm/addon-search'
import { CaseSensitive, ChevronDown, ChevronUp, X } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react'
import { isComposing } from '#shared/shortcuts'
import type { Theme } from '../theme/theme'
import { matchColours } from './palette'
import type { Surface } from './surface'

interface SearchBarProps {
  surface: Surface
  theme: Theme
  placeholder: string
  onClose(): void
}

/** Searches upwards from the newest line, since that is where the reader is. */
export function SearchBar({ surface, theme, placeholder, onClose }: SearchBarProps): ReactElement {
  const { search, terminal } = surface
  const input = useRef<HTMLInputElement>(null)
  const [text, setText] = useState('')
  const [caseSensitive, setCaseSensitive] = useState(false)
  const [results, setResults] = useState<ISearchResultChangeEvent | null>(null)
  const options = { caseSensitive, decorations: matchColours(theme) }

  useEffect(() => {
    // After the effect in which a newly focused terminal takes the keyboard.
    queueMicrotask(() => input.current?.focus())
    const listener = search.onDidChangeResults(setResults)
    return () => {
      listener.dispose()
      search.clearDecorations()
    }
  }, [search])

  useEffect(() => {
    search.clearDecorations()
    terminal.clearSelection()
    search.findPrevious(text, { caseSensitive, decorations: matchColours(theme) })
  }, [search, terminal, text, caseSensitive, theme])

  const older = (): void => void search.findPrevious(text, options)
  const newer = (): void => void search.findNext(text, options)
  const close = (): void => {
    terminal.focus()
    onClose()
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event.nativeEvent)) return
    if (event.key === 'Escape') close()
    else if (event.key === 'Enter' && event.target === input.current)
      (event.shiftKey ? newer : older)()
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    <search className="terminal-search" onKeyDown={onKeyDown}>
      <input
        ref={input}
        aria-label="Find in terminal"
        placeholder={placeholder}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <output>{text && results && describeResults(results)}</output>
      <button
        type="button"
        aria-label="Match case"
        aria-pressed={caseSensitive}
        onClick={() => setCaseSensitive(!caseSensitive)}
      >
        <CaseSensitive size={15} />
      </button>
      <button type="button" aria-label="Older match" title="Older match (Enter)" onClick={older}>
        <ChevronUp size={15} />
      </button>
      <button
        type="button"
        aria-label="Newer match"
        title="Newer match (Shift+Enter)"
        onClick={newer}
      >
        <ChevronDown size={15} />
      </button>
      <button type="button" aria-label="Close search" onClick={close}>
        <X size={15} />
      </button>
    </search>
  )
}

function describeResults({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return 'No matches'
  // The addon stops counting at a limit, and has no index for a match beyond it.
  return resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`
}
