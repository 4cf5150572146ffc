import { type ReactNode, useState } from 'react'
import { countOf } from '#shared/wording'
import { Button } from '../controls/Button'
import { Diff } from '../controls/Diff'
import './prompt-dialogs.css'

/** Each line of a diff is several elements, so a long one is drawn in parts of this many characters. */
const PART = 40_000

export function PromptDiff({ text }: { text: string }): ReactNode {
  const [limit, setLimit] = useState(PART)
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it
    <div className="prompt-diff" tabIndex={0}>
      <Diff text={text} limit={Math.min(limit, text.length)} />
      {text.length > limit && (
        <Button tone="ghost" onClick={() => setLimit(limit * 2)}>
          Show more ({countOf(text.length - limit, 'character')} left)
        </Button>
      )}
    </div>
  )
}
