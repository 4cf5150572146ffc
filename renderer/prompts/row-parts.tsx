import { CircleX } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { estimateTokens } from '#shared/prompt/compose'
import { countOf } from '#shared/wording'
import { type Entry, textOf } from './entries'

export function Tokens({ text }: { text: string }): ReactNode {
  const count = useMemo(() => estimateTokens(text), [text])
  return (
    <span className="prompt-tokens" title={`About ${countOf(count, 'token')}`}>
      {count.toLocaleString('en')}
    </span>
  )
}

/** A file that cannot be used shows its problem in place of a count. */
export function EntryTokens({ entry }: { entry: Entry }): ReactNode {
  const problem = entry.disk?.problem
  if (!problem) return <Tokens text={textOf(entry)} />
  return (
    <span className="prompt-tokens" title={problem.message}>
      <CircleX role="img" aria-hidden={false} aria-label="Error" />
    </span>
  )
}

export function DraftMark({ entry: { disk, draft } }: { entry: Entry }): ReactNode {
  return draft && <span className="prompt-draft">{disk ? 'draft' : 'new'}</span>
}
