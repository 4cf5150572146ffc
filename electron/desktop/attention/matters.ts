import { type Approval, wishOf } from '#shared/approval'
import { activityOf, isRunning, type Peer } from '#shared/peer'
import type { Unread } from '#shared/unread'

/** One thing that deserves the owner's attention. */
export interface Matter {
  /** The same for as long as it is the same matter, also across a restart of the engine. */
  key: string
  /** `request` has a card, `pane` waits with none, `finished` has an unseen reply, `mail` is unread. */
  kind: 'request' | 'pane' | 'finished' | 'mail'
  /** Of mail, the sender, which need not be a peer. */
  peer: Pick<Peer, 'id' | 'name' | 'muted'>
  approval: string | null
  /** Follows the peer's name. Never an agent's words. */
  wish: string
  /** An agent's words. */
  text: string
}

export interface Agenda {
  /** What waits, oldest first, then who finished, and then the owner's mail. */
  matters: Matter[]
  /** Keys that are no matter just now, and would be no news if they came back. */
  dormant: string[]
}

export const waits = (matter: Matter): boolean =>
  matter.kind === 'request' || matter.kind === 'pane'

const paneKey = (peer: Peer): string => `pane ${peer.id}`
const replyKey = (peer: Peer): string => `reply ${peer.id} ${peer.unread}`

export function agendaOf(peers: Peer[], waiting: Approval[], unread: Unread[] = []): Agenda {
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
  const letters = unread.map((message) => mail(message, peers))
  return {
    matters: [...matters.filter(waits), ...matters.filter((one) => !waits(one)), ...letters],
    dormant,
  }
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

function mail({ id, sender, from, excerpt, wantsResult }: Unread, peers: Peer[]): Matter {
  const peer = peers.find((one) => one.id === sender) ?? { id: sender, name: from, muted: false }
  const wish = wantsResult ? 'asks you for a result' : 'wrote to you'
  return { key: `mail ${id}`, kind: 'mail', peer, approval: null, wish, text: excerpt }
}
