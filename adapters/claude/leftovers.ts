import { z } from 'zod'
import { type Composer, hasStash, readComposer } from './composer'

/** Each is noted before its key is pressed, so that an engine that dies leaves it to the next. */
export const Leftovers = z.object({
  /** The owner's draft was set aside by Muster. */
  stash: z.boolean(),
  /** From this time on, a message of Muster's may be in the composer, not to be sent. */
  envelope: z.object({ at: z.number() }).nullable(),
  /** A key that has yet to change the composer from this pose. A second would undo it, or exit. */
  key: z.object({ pose: z.string(), at: z.number().optional(), lostAt: z.number() }).nullable(),
})
export type Leftovers = z.infer<typeof Leftovers>

export const NO_LEFTOVERS: Leftovers = { stash: false, envelope: null, key: null }

export const TIMES = {
  /** A composer that has not changed for this long is not being typed in, nor about to be redrawn. */
  rest: 2000,
  /** How long to wait for a key that may not have been pressed, or an Enter that may be ignored. */
  doubt: 10_000,
  /** How long Claude gets to act on what it was surely given, before more is typed behind that. */
  patience: 60_000,
}

/** A paste's placeholder, or an envelope, of which a tall one shows only the end. */
const ONLY_A_MESSAGE = /^\[Pasted text #\d+( \+\d+ lines)?\]$|<\/msg>\s*<\/iap>$/

/** The composer between turns, and what is known of it. */
export interface Scene {
  composer: Exclude<Composer, { state: 'absent' }>
  stashed: boolean
  pose: string
  restedMs: number
  /** There is text to enter, after which Claude restores a stashed draft by itself. */
  entering: boolean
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
  | { type: 'forget'; change: Partial<Leftovers> }

/** With their times moved over the clock's jumps, in which Claude had no time to act. */
export function carried(
  { stash, envelope, key }: Leftovers,
  carry: (at: number) => number,
): Leftovers {
  return {
    stash,
    envelope: envelope && { at: carry(envelope.at) },
    key: key?.at ? { ...key, lostAt: carry(key.at) + key.lostAt - key.at } : key,
  }
}

/** Whatever a key can change in the composer. */
export function poseOf(screen: string): string {
  return JSON.stringify([readComposer(screen), hasStash(screen)])
}

/** The next step towards a composer that is as the owner left it. */
export function nextChore(scene: Scene): Chore {
  const { composer, restedMs, unconfirmedAt, now } = scene
  const { stash, envelope, key } = scene.leftovers
  const after = (ms: number, chore: Chore): Chore => (ms > 0 ? { type: 'wait', ms } : chore)
  const forget = (change: Partial<Leftovers>): Chore => ({ type: 'forget', change })
  const holdsMessage = (since: number): boolean =>
    composer.state === 'draft' && ONLY_A_MESSAGE.test(composer.text) && scene.ownerTypedAt < since

  if (key) return after(key.pose === scene.pose ? key.lostAt - now : 0, forget({ key: null }))
  if (envelope) {
    if (holdsMessage(envelope.at)) return { type: 'clear' }
    return after(envelope.at + TIMES.rest - now, forget({ envelope: null }))
  }
  if (unconfirmedAt !== null) {
    if (holdsMessage(unconfirmedAt)) {
      const stuckMs = Math.min(restedMs, now - unconfirmedAt)
      return after(TIMES.doubt - stuckMs, { type: 'withdraw' })
    }
    const wait = unconfirmedAt + TIMES.patience - now
    if (wait > 0) return { type: 'wait', ms: wait }
  }
  if (!stash) return { type: 'none' }
  // Ctrl+S would put a new draft in the stash's place. Claude restores that after the next prompt.
  if (!scene.stashed || composer.state === 'draft') return forget({ stash: false })
  // Until the screen has rested, the draft may be on its way back already.
  if (scene.entering) return after(TIMES.rest - restedMs, { type: 'none' })
  return after(2 * TIMES.rest - restedMs, { type: 'unstash' })
}
