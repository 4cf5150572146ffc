import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Peer } from '#shared/peer'
import { visibleText } from '#shared/visible-text'
import { listOf } from '#shared/wording'

/** An older engine gives no `overlaps`. */
export function OverlapMark({ peer: { overlaps = [] } }: { peer: Peer }): ReactNode {
  if (overlaps.length === 0) return null
  const lines = overlaps.map(({ peer, files }) => `${peer} has also changed ${listOf(files)}`)
  const label = visibleText(lines.join('\n'))
  return (
    <span className="peer-mark" role="img" aria-label={label} title={label}>
      <TriangleAlert />
    </span>
  )
}
