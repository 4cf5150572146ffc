import { FilePen } from 'lucide-react'
import type { ReactNode } from 'react'
import { VisibleText } from '../controls/VisibleText'
import { openDialog } from '../state/view'
import { Tokens } from './row-parts'
import { usePrompts } from './store'

/** Drafts whose scope is gone, each leading to a new place for it. */
export function Stranded({ paths }: { paths: string[] }): ReactNode {
  const drafts = usePrompts((prompts) => prompts.drafts)
  const left = paths.flatMap((path) => drafts.get(path) ?? [])
  if (left.length === 0) return null
  return (
    <section aria-label="Drafts without a scope">
      <h3 className="section-title">Drafts without a scope</h3>
      {left.map(({ path, text }) => {
        const [name = ''] = /(?<=\/)(fragments\/)?[^/]*$/.exec(path) ?? []
        return (
          <div key={path} className="prompt-row">
            <FilePen className="muted" />
            <button
              type="button"
              title={`No peer reads ${path} any more. Choose a new place for this draft.`}
              onClick={() => openDialog({ type: 'prompt-name', name, stranded: path })}
            >
              <span className="truncate spacer">
                <VisibleText text={name} />
              </span>
              <Tokens text={text} />
            </button>
          </div>
        )
      })}
    </section>
  )
}
