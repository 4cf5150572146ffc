import { Plus } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import type { Root } from '#shared/prompt/files'
import { IconButton } from '../../controls/Button'
import { Deleted } from '../Deleted'
import { entryAt, textOf } from '../entries'
import { stepRows } from '../row-keys'
import { newFile, usePrompts } from '../store'
import { LibraryRow } from './LibraryRow'
import { matchText } from './search'
import { useLibrary } from './store'
import './library.css'

export function Library(): ReactNode {
  const library = usePrompts((prompts) => prompts.library)
  const drafts = usePrompts((prompts) => prompts.drafts)
  const query = useLibrary((view) => view.query)
  if (!library) return null
  const { dir, files, deleted } = library
  const roots: Root[] = [{ scope: 'library', dir }]
  const entries = [...new Set([...files.map(({ path }) => path), ...drafts.keys()])]
    .flatMap((path) => entryAt(path, roots, files, drafts) ?? [])
    .sort((a, b) => a.name.localeCompare(b.name))
  const found = entries.flatMap((entry) => {
    const match = matchText(query, entry.name, textOf(entry))
    return match ? { entry, ...match } : []
  })
  return (
    <nav className="library" aria-label="Library" onKeyDown={stepRows}>
      <header>
        <h3 className="section-title spacer">Library</h3>
        <IconButton icon={Plus} label="New library text" onClick={() => newFile('library')} />
      </header>
      <LibrarySearch />
      {found.map((match) => (
        <LibraryRow key={match.entry.path} {...match} />
      ))}
      {found.length === 0 && (
        <p className="prompt-none">
          {entries.length > 0 ? 'No text matches.' : 'Keep texts here to give them to any peer.'}
        </p>
      )}
      <Deleted title="Deleted texts" paths={deleted} roots={roots} />
    </nav>
  )
}

function LibrarySearch(): ReactNode {
  const { query, summoned } = useLibrary()
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    if (!summoned) return
    field.current?.focus()
    field.current?.select()
    useLibrary.setState({ summoned: false })
  }, [summoned])
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Escape') useLibrary.setState({ query: '' })
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return
    // Otherwise the same Enter would also reach the row.
    event.preventDefault()
    const first = event.currentTarget.closest('nav')?.querySelector<HTMLElement>('[data-source]')
    first?.focus()
    first?.click()
  }
  return (
    <input
      ref={field}
      className="input"
      aria-label="Search the library"
      placeholder="Search names and text"
      spellCheck={false}
      maxLength={200}
      value={query}
      onChange={(event) => useLibrary.setState({ query: event.target.value })}
      onKeyDown={onKeyDown}
    />
  )
}
