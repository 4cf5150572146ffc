import type { Peer } from '#shared/peer'
import { MARK_WORDS, markOf } from '../drift/marks'
import { type Standing, standingLabel } from './standing'

/** Every word must appear in what the views say about the peer. `is:idle` asks for a standing. */
export function matchesFilter(filter: string, peer: Peer, standing: Standing): boolean {
  const mark = markOf(peer)
  const text = [
    peer.name,
    peer.description,
    peer.runtime,
    peer.cwd,
    peer.repository?.root,
    peer.repository?.branch,
    peer.task,
    peer.approval === 'yolo' ? 'yolo' : null,
    standingLabel(standing),
    mark && MARK_WORDS[mark],
  ]
    .join('\n')
    .toLowerCase()
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) =>
      word.startsWith('is:') ? standing.startsWith(word.slice(3)) : text.includes(word),
    )
}
