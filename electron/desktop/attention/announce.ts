import type { Agenda, Matter } from './matters'

/** What comes within this time of the first matter joins its notification. */
export const GATHER_MS = 1000
/** The least time between two interruptions. */
export const QUIET_MS = 5000
/** A peer needs you for a moment before its card comes and after a rule or a click settles it. */
export const PANE_GRACE_MS = 2000

/**
 * A matter is announced at most once: it goes from `pending` to `past`, and never back. There is
 * at most one notification, and `shown` is what it covers.
 */
export interface Announcements {
  /** From when each may be announced. */
  pending: ReadonlyMap<string, number>
  past: ReadonlySet<string>
  shown: readonly Matter[]
  alertedAt: number
}

export interface Scene extends Agenda {
  /** The ids of the peers that the owner is looking at. */
  inView: readonly string[]
  enabled: boolean
}

export interface Step {
  state: Announcements
  /** Whether `shown` has gained something, and so should interrupt the owner. */
  alert: boolean
  /** When to take another step, if nothing changes before. */
  wakeAt: number | null
}

/** What is there when the window opens is no news: the window shows it. */
export function beginAnnouncements({ matters, dormant }: Agenda): Announcements {
  return {
    pending: new Map(),
    past: new Set([...matters.map(({ key }) => key), ...dormant]),
    shown: [],
    alertedAt: Number.NEGATIVE_INFINITY,
  }
}

export function announce(before: Announcements, scene: Scene, now: number): Step {
  const { matters, dormant, inView, enabled } = scene
  // A pane does not show its peer's mail. Mail that the owner looks at is read, and so no matter.
  const audible = ({ kind, peer }: Matter): boolean =>
    enabled && !peer.muted && (kind === 'mail' || !inView.includes(peer.id))
  const past = new Set(dormant.filter((key) => before.past.has(key)))
  const pending = new Map<string, number>()
  for (const matter of matters) {
    const { key, kind } = matter
    if (before.past.has(key) || !audible(matter)) past.add(key)
    else pending.set(key, before.pending.get(key) ?? now + (kind === 'pane' ? PANE_GRACE_MS : 0))
  }

  const showing = new Set(before.shown.map(({ key }) => key))
  const alert = now >= dueAt(pending, before.alertedAt)
  for (const [key, readyAt] of pending) {
    if (!alert || readyAt > now) continue
    pending.delete(key)
    past.add(key)
    showing.add(key)
  }
  const shown = matters.filter((matter) => showing.has(matter.key) && audible(matter))
  const alertedAt = alert ? now : before.alertedAt
  const wakeAt = pending.size > 0 ? dueAt(pending, alertedAt) : null
  return { state: { pending, past, shown, alertedAt }, alert, wakeAt }
}

function dueAt(pending: Announcements['pending'], alertedAt: number): number {
  return Math.max(Math.min(...pending.values()) + GATHER_MS, alertedAt + QUIET_MS)
}
