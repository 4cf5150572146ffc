import type { Heading } from '#shared/message'
import { MUSTER } from '#shared/peer'
import type { Entry } from './entry'

/** Gives a reason to keep a queued message back, or null. */
export type Hold = (message: Heading) => string | null

/** One recipient's open messages. */
export interface Line {
  /** All of them, in order. */
  all: Entry[]
  /** Those that no hold keeps back. */
  unheld: Entry[]
  /** The reason for each of the others, by its id. */
  held: Map<string, string>
  /** The one that is leased, or may have arrived. Nothing else moves until that is settled. */
  inHand: Entry | undefined
}

const urgency = ({ status, doubt }: Entry): number => (status === 'delivering' ? 0 : doubt ? 1 : 2)

export function lineUp(open: readonly Entry[], holds: readonly Hold[]): Line {
  const all = [...open].sort(
    (a, b) => urgency(a) - urgency(b) || a.rank - b.rank || a.position - b.position,
  )
  const held = new Map<string, string>()
  // A sender's later mail must not overtake what is held. Muster's each stand alone.
  const heldSenders = new Map<string, string>()
  for (const entry of all) {
    if (entry.status !== 'queued') continue
    const reason = firstReason(holds, entry) ?? heldSenders.get(entry.sender)
    if (!reason) continue
    held.set(entry.id, reason)
    if (entry.sender !== MUSTER) heldSenders.set(entry.sender, reason)
  }
  const [first] = all
  return {
    all,
    held,
    unheld: all.filter(({ id }) => !held.has(id)),
    inHand: first && urgency(first) < 2 ? first : undefined,
  }
}

function firstReason(holds: readonly Hold[], entry: Entry): string | null {
  for (const hold of holds) {
    const reason = hold(entry)
    if (reason) return reason
  }
  return null
}
