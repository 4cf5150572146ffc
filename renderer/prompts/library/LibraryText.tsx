import { BookOpen, CopyPlus, Pencil } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from '../../controls/Button'
import { Markdown } from '../../controls/Markdown'
import { Segmented } from '../../controls/Segmented'
import { type Entry, textOf } from '../entries'
import { usePrompts, useSubject } from '../store'
import { askWhere, isUsable } from './placement'

const MODES = [
  { value: 'read', label: 'Read', icon: BookOpen },
  { value: 'edit', label: 'Edit', icon: Pencil },
] as const

/** A library text opens rendered. `children` is its editor, where a draft or a caret leads. */
export function LibraryText({ entry, children }: { entry: Entry; children: ReactNode }): ReactNode {
  const peer = useSubject()
  const [mode, setMode] = useState<'read' | 'edit'>(
    entry.draft || !isUsable(entry) ? 'edit' : 'read',
  )
  const hasCaret = usePrompts((prompts) => prompts.caret !== null)
  if (hasCaret && mode === 'read') setMode('edit')
  return (
    <>
      <div className="library-toolbar">
        <Segmented label="Mode" value={mode} segments={MODES} onChange={(next) => setMode(next)} />
        <Button
          icon={CopyPlus}
          disabled={!isUsable(entry)}
          onClick={() => askWhere(entry, peer?.id ?? null)}
        >
          Use…
        </Button>
      </div>
      {mode === 'edit' ? (
        children
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it
        <article className="library-page" aria-label="Rendered text" tabIndex={0}>
          <Markdown text={textOf(entry)} />
        </article>
      )}
    </>
  )
}
