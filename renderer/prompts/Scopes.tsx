import { Folder, Globe, type LucideIcon, User } from 'lucide-react'
import { type DragEvent, type ReactNode, useState } from 'react'
import { withTilde } from '#shared/paths'
import type { Root, Scope } from '#shared/prompt/files'
import type { PromptSources } from '#shared/prompt/sources'
import { entryAt } from './entries'
import { moveFile } from './file-actions'
import { usePrompts, useSubject } from './store'
import { reachOf, SCOPE_LABELS } from './wording'

/** A row of the stack carries its path as this type, which no editor takes for text. */
export const DRAGGED_FILE = 'application/x-muster-prompt-file'

const ICONS: Partial<Record<Scope, LucideIcon>> = { global: Globe, folder: Folder }

/** Says whom each scope reaches, and takes a file that is dropped on it. */
export function Scopes({ sources }: { sources: PromptSources }): ReactNode {
  if (sources.roots.length < 2) return null
  return (
    <section className="prompt-scopes" aria-label="Scopes">
      <h3 className="section-title">Drag a file to another scope</h3>
      <ul>
        {sources.roots.map((root) => (
          <Target key={root.scope} root={root} sources={sources} />
        ))}
      </ul>
    </section>
  )
}

function Target({ root, sources }: { root: Root; sources: PromptSources }): ReactNode {
  const [over, setOver] = useState(false)
  const peer = useSubject()
  const Icon = ICONS[root.scope] ?? User
  const onDragOver = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes(DRAGGED_FILE)) return
    event.preventDefault()
    setOver(true)
  }
  const onDrop = (event: DragEvent): void => {
    setOver(false)
    const path = event.dataTransfer.getData(DRAGGED_FILE)
    const entry = entryAt(path, sources.roots, sources.files, usePrompts.getState().drafts)
    if (entry) moveFile(entry, `${root.dir}/${entry.name}`)
  }
  return (
    <li
      data-prompt-scope={root.scope}
      data-over={over}
      title={`Reaches ${reachOf(root.scope, peer?.name)}\n${withTilde(root.dir, sources.userHome)}`}
      onDragEnter={onDragOver}
      onDragOver={onDragOver}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      <Icon />
      {SCOPE_LABELS[root.scope]}
    </li>
  )
}
