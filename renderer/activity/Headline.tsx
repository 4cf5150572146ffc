import type { ReactNode } from 'react'
import type { Entry } from '#shared/activity'
import { VisibleText } from '../controls/VisibleText'

/** An entry as a sentence that opens with its peer, whose name a notice may already begin with. */
export function Headline({ entry: { kind, peerName, summary } }: { entry: Entry }): ReactNode {
  if (!peerName) return <VisibleText text={summary} />
  const named = kind === 'notice' && /^[a-z0-9-]*/.exec(summary)?.[0] === peerName
  return (
    <>
      <strong className="entry-peer">{peerName}</strong>
      <VisibleText text={named ? summary.slice(peerName.length) : ` ${summary}`} />
    </>
  )
}
