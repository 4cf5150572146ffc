import { memo, type ReactNode, useState } from 'react'
import { Button } from '../controls/Button'
import { type Annotations, Diff } from '../controls/Diff'
import { changedFiles } from './git-diff'
import './change-view.css'

/** So many characters are drawn at first, and as many more at each press. */
const PAGE = 50_000

export const ChangeView = memo(function ChangeView({
  diff,
  annotations,
}: {
  diff: string
  annotations?: Annotations
}): ReactNode {
  const [limit, setLimit] = useState(PAGE)
  const drawn: ReactNode[] = []
  let left = limit
  for (const [index, { name, text }] of changedFiles(diff).entries()) {
    if (left <= 0) {
      left = -1
      break
    }
    drawn.push(
      <Diff
        key={index}
        text={text}
        fileName={name}
        annotations={annotations}
        limit={Math.min(left, text.length)}
      />,
    )
    left -= text.length
  }
  return (
    <div className="change-view">
      {drawn}
      {left < 0 && <Button onClick={() => setLimit(limit + PAGE)}>Show more of the diff</Button>}
    </div>
  )
})
