import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import { placeOf, type Root } from '#shared/prompt/files'
import { VisibleText } from '../controls/VisibleText'
import { openDialog } from '../state/view'
import { usePrompts } from './store'
import { SCOPE_LABELS } from './wording'

interface DeletedProps {
  title: string
  paths: string[]
  roots: Root[]
}

/** Files that are gone, each leading to the versions that can bring it back. */
export function Deleted({ title, paths, roots }: DeletedProps): ReactNode {
  const drafts = usePrompts((prompts) => prompts.drafts)
  const gone = paths.filter((path) => !drafts.has(path))
  if (gone.length === 0) return null
  return (
    <details className="prompt-deleted">
      <summary className="section-title">
        {title} ({gone.length})
      </summary>
      {gone.map((path) => {
        const place = placeOf(path, roots)
        return (
          place && (
            <div key={path} className="prompt-row">
              <History className="muted" />
              <button type="button" onClick={() => openDialog({ type: 'prompt-history', path })}>
                <span className="truncate spacer">
                  <VisibleText text={place.name} />
                </span>
                <span className="prompt-scope">{SCOPE_LABELS[place.scope]}</span>
              </button>
            </div>
          )
        )
      })}
    </details>
  )
}
