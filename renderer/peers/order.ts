import { lastSegments } from '#shared/paths'
import type { Peer } from '#shared/peer'
import { STANDINGS, type Standing } from './standing'

export interface Group {
  /** The repository's root, or a word for the two groups that are not a repository. */
  key: string
  title: string
  peers: Peer[]
}

const PINNED = 'pinned'
const LOOSE = 'loose'

/** The owner's order: pinned peers, then each repository where its first peer stands. */
export function groupPeers(peers: readonly Peer[]): Group[] {
  const members = new Map<string, Peer[]>()
  const sorted = peers.toSorted(
    (a, b) => Number(b.pinned) - Number(a.pinned) || a.position - b.position,
  )
  for (const peer of sorted) {
    const key = peer.pinned ? PINNED : (peer.repository?.root ?? LOOSE)
    members.set(key, [...(members.get(key) ?? []), peer])
  }
  const keys = [...members.keys()]
  return [...members].map(([key, peers]) => ({ key, title: titleOf(key, keys), peers }))
}

function titleOf(key: string, keys: string[]): string {
  if (key === PINNED) return 'Pinned'
  if (key === LOOSE) return 'No repository'
  // On a host, a root begins with that host's name.
  const [host, name] = [key.slice(0, key.indexOf('/')), lastSegments(key, 1)]
  const ambiguous = keys.some(
    (other) => other !== key && other.startsWith(`${host}/`) && other.endsWith(`/${name}`),
  )
  return `${host && `${host} `}${ambiguous ? lastSegments(key, 2) : name}`
}

export function inOwnersOrder(peers: readonly Peer[]): Peer[] {
  return groupPeers(peers).flatMap((group) => group.peers)
}

/**
 * Those who need the owner, longest wait first, then the failed and the unread. The rest keep the
 * owner's order, so that rows do not jump each time an agent starts or ends a turn.
 */
export function byUrgency(peers: readonly Peer[], standing: (peer: Peer) => Standing): Peer[] {
  const calm = STANDINGS.indexOf('done') + 1
  const rank = (peer: Peer): number => Math.min(STANDINGS.indexOf(standing(peer)), calm)
  return inOwnersOrder(peers).sort(
    (a, b) => rank(a) - rank(b) || (standing(a) === 'needs-you' ? a.since - b.since : 0),
  )
}

/**
 * Every id, after `moved` takes the place of `target`. A peer cannot leave its repository, so a
 * target in another one moves the whole group. Null where the move means nothing.
 */
export function reordered(peers: readonly Peer[], moved: string, target: string): string[] | null {
  const groups = groupPeers(peers)
  const holder = (id: string): Group | undefined =>
    groups.find((group) => group.peers.some((peer) => peer.id === id))
  const [from, to] = [holder(moved), holder(target)]
  if (!from || !to || moved === target) return null
  const ids = (list: Group[]): string[] => list.flatMap((group) => group.peers.map(({ id }) => id))
  if (from === to) return takePlace(ids(groups), moved, target)
  return from.key === PINNED || to.key === PINNED ? null : ids(takePlace(groups, from, to))
}

function takePlace<T>(items: T[], moved: T, target: T): T[] {
  return items.filter((item) => item !== moved).toSpliced(items.indexOf(target), 0, moved)
}

/** The id one step from `current`, wrapping round. With no current one, the nearest end. */
export function neighbour(ids: string[], current: string | null, step: 1 | -1): string | undefined {
  const index = current === null ? -1 : ids.indexOf(current)
  if (index < 0) return ids.at(step === 1 ? 0 : -1)
  return ids.at((index + step) % ids.length)
}

/** The ids from one to another, both included. */
export function span(ids: string[], from: string | null, to: string): string[] {
  const end = ids.indexOf(to)
  const start = from !== null && ids.includes(from) ? ids.indexOf(from) : end
  return ids.slice(Math.min(start, end), Math.max(start, end) + 1)
}
