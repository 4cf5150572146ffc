import { z } from 'zod'
import type { Composer } from './composer'

/** Each is noted before its key is pressed, so that an engine that dies leaves it to the next. */
export const Leftovers = z.object({
  /** The owner's draft was set aside at this time. `seen`: the screen has shown that. */
  stash: z.object({ at: z.number(), seen: z.boolean() }).nullable(),
  /** From this time on, a message of Muster's may be in the composer, not to be sent. */
  envelope: z.object({ at: z.number() }).nullable(),
})
export type Leftovers = z.infer<typeof Leftovers>

export const NO_LEFTOVERS: Leftovers = { stash: null, envelope: null }

export const TIMES = {
  /** A composer that has not changed for this long is not being typed in, nor about to be redrawn. */
  rest: 2000,
  /** A key that has done nothing for this long was lost. */
  lostKey: 10_000,
  /** A message has this long to be confirmed before anything else is typed behind it. */
  receipt: 60_000,
}

/** A paste's placeholder, or an envelope, of which a tall one shows only the end. */
const ONLY_A_MESSAGE = /^\[Pasted text #\d+( \+\d+ lines)?\]$|<\/msg>\s*<\/iap>$/

/** The composer between turns, and what is known of it. */
export interface Scene {
  composer: Exclude<Composer, { state: 'absent' }>
  stashed: boolean
  restedMs: number
  leftovers: Leftovers
  /** When the latest message that has no receipt was typed. */
  unconfirmedAt: number | null
  ownerTypedAt: number
  now: number
}

export type Chore =
  | { type: 'none' }
  | { type: 'wait'; ms: number }
  /** Claude did not act on Enter. The message is taken out, to be sent afresh. */
  | { type: 'withdraw' }
  | { type: 'clear' }
  | { type: 'unstash' }
  | { type: 'forget'; leftover: keyof Leftovers }

/** The next step towards a composer that is as the owner left it. */
export function nextChore(scene: Scene): Chore {
  const { composer, stashed, restedMs, leftovers, unconfirmedAt, ownerTypedAt, now } = scene
  const after = (ms: number, chore: Chore): Chore => (ms > 0 ? { type: 'wait', ms } : chore)
  const holdsMessage = (since: number): boolean =>
    composer.state === 'draft' && ONLY_A_MESSAGE.test(composer.text) && ownerTypedAt < since

  if (leftovers.envelope) {
    if (holdsMessage(leftovers.envelope.at)) return { type: 'clear' }
    return after(leftovers.envelope.at + TIMES.rest - now, { type: 'forget', leftover: 'envelope' })
  }
  if (unconfirmedAt !== null) {
    if (holdsMessage(unconfirmedAt)) return after(TIMES.lostKey - restedMs, { type: 'withdraw' })
    const wait = unconfirmedAt + TIMES.receipt - now
    if (wait > 0) return { type: 'wait', ms: wait }
  }
  if (!leftovers.stash) return { type: 'none' }
  const forget: Chore = { type: 'forget', leftover: 'stash' }
  // A second Ctrl+S would undo one that is still on its way.
  if (!stashed)
    return after(leftovers.stash.seen ? 0 : leftovers.stash.at + TIMES.lostKey - now, forget)
  // Ctrl+S would put a new draft in the stash's place. Claude restores that after the next prompt.
  if (composer.state === 'draft') return forget
  return after(TIMES.rest - restedMs, { type: 'unstash' })
}
