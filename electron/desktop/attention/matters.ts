import { type Approval, wishOf } from '#shared/approval'
import { activityOf, isRunning, type Peer } from '#shared/peer'

/** One thing that deserves the owner's attention. */
export interface Matter {
  /** The same for as long as it is the same matter, also across a restart of the engine. */
  key: string
  /** `request` has a card, `pane` waits with none, and `finished` has a reply that is unseen. */
  kind: 'request' | 'pane' | 'finished'
  peer: Pick<Peer, 'id' | 'name' | 'muted'>
  approval: string | null
  /** Follows the peer's name. Never an agent's words. */
  wish: string
  /** An agent's words. */
  text: string
}

export interface Agenda {
  /** What waits, oldest first, and then who finished. */
  matters: Matter[]
  /** Keys that are no matter just now, and would be no news if they came back. */
  dormant: string[]
}

export const waits = (matter: Matter): boolean => matter.kind !== 'finished'

const paneKey = (peer: Peer): string => `pane ${peer.id}`
const replyKey = (peer: Peer): string => `reply ${peer.id} ${peer.unread}`

export function agendaOf(peers: Peer[], waiting: Approval[]): Agenda {
  const found: { matter: Matter; since: number }[] = []
  const dormant: string[] = []
  for (const peer of peers) {
    const { status, since } = peer
    const activity = activityOf(status)
    const asked = waiting.filter((approval) => approval.peer === peer.id)
    for (const approval of asked) {
      found.push({ matter: request(peer, approval), since: approval.askedAt })
    }
    if (asked.length === 0 && activity === 'needs-you') found.push({ matter: pane(peer), since })
    if (asked.length === 0 && activity === 'idle' && peer.unread > 0) {
      found.push({ matter: finished(peer), since })
    } else if (peer.unread > 0) dormant.push(replyKey(peer))
    // A new engine knows nothing of a peer until it has reached it.
    if (status.state === 'live' && activity === 'unknown') dormant.push(paneKey(peer))
  }
  const matters = found.sort((a, b) => a.since - b.since).map(({ matter }) => matter)
  return { matters: [...matters.filter(waits), ...matters.filter((one) => !waits(one))], dormant }
}

function request(peer: Peer, { id, kind, tool, summary, paths }: Approval): Matter {
  const wish = wishOf({ kind, tool: 'a tool', paths })
  const text = kind === 'tool' && !summary.startsWith(tool) ? `${tool} ${summary}` : summary
  return { key: `request ${id}`, kind: 'request', peer, approval: id, wish, text }
}

function pane(peer: Peer): Matter {
  const wish = wishOf({ kind: 'dialog', tool: '', paths: [] })
  const text = (isRunning(peer.status) && peer.status.detail) || ''
  return { key: paneKey(peer), kind: 'pane', peer, approval: null, wish, text }
}

function finished(peer: Peer): Matter {
  const text = peer.lastMessage ?? ''
  return { key: replyKey(peer), kind: 'finished', peer, approval: null, wish: 'finished', text }
}
