import type { ReactNode } from 'react'
import { visibleRuns } from '#shared/visible-text'
import './visible-text.css'

/** Text from an agent, with each hidden character drawn as a marker that no text can imitate. */
export function VisibleText({ text }: { text: string }): ReactNode {
  return visibleRuns(text).map((run, index) =>
    run.hidden ? (
      <mark key={index} className="hidden-character" title="A character that is normally invisible">
        {run.text}
      </mark>
    ) : (
      run.text
    ),
  )
}
