import { type ReactNode, useMemo, useState } from 'react'
import { unifiedDiff } from '#shared/unified-diff'
import { Button } from '../controls/Button'
import { Diff } from '../controls/Diff'
import './drift.css'

/** A prompt may hold megabytes, and drawing them would hold up the window. */
const DRAWN_AT_FIRST = 30_000

interface PromptDiffProps {
  title: string
  before: string
  after: string
}

export function PromptDiff({ title, before, after }: PromptDiffProps): ReactNode {
  const diff = useMemo(() => unifiedDiff(title, before, after), [title, before, after])
  const [limit, setLimit] = useState(DRAWN_AT_FIRST)
  return (
    <div className="prompt-diff">
      <Diff text={diff} limit={Math.min(limit, diff.length)} />
      {limit < diff.length && (
        <Button tone="ghost" onClick={() => setLimit(limit * 4)}>
          Show more
        </Button>
      )}
    </div>
  )
}
