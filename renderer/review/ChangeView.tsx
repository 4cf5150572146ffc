import { memo, type ReactNode, useState } from 'react'
import { Button } from '../controls/Button'
import { Diff } from '../controls/Diff'
import { changedFiles } from './git-diff'

/** So many characters are drawn at first, and as many more at each press. */
const PAGE = 50_000

export const ChangeView = memo(function ChangeView({ diff }: { diff: string }): ReactNode {
  const [limit, setLimit] = useState(PAGE)
  const drawn: ReactNode[] = []
  let left = limit
  for (const [index, { name, text }] of changedFiles(diff).entries()) {
    if (left <= 0) {
      left = -1
      break
    }
    drawn.push(<Diff key={index} text={text} fileName={name} limit={Math.min(left, text.length)} />)
    left -= text.length
  }
  return (
    <>
      {drawn}
      {left < 0 && <Button onClick={() => setLimit(limit + PAGE)}>Show more of the diff</Button>}
    </>
  )
})
