import { setTimeout as sleep } from 'node:timers/promises'
import type { PaneAccess } from '#adapters/contract'
import { until } from '#adapters/until'
import type { Decision } from '#shared/approval'
import { Refusal } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import type { Lookout } from './lookout'
import { type Identity, isSame, nextPress } from './steps'

/** A key that changed nothing in this time was lost. */
const REACTION_MS = 5000
/** How many arrow keys may be lost. */
const SPARE_KEYS = 2
/** How often the owner's typing may put an answer off. */
const MAX_WAITS = 20

interface Hands {
  pane: PaneAccess
  lookout: Lookout
  closing: AbortSignal
}

/**
 * Carries out a decision key by key, each after a fresh look with the owner's keys held back.
 * The final key is pressed at most once. Throws a `Refusal` unless the dialog then goes.
 */
export async function press(hands: Hands, asked: Identity, decision: Decision): Promise<void> {
  const { pane, lookout, closing } = hands
  let keys = Math.max(asked.options.length, 1) + SPARE_KEYS
  let waits = MAX_WAITS
  while (keys > 0 && waits > 0) {
    const { step, pose } = await pane.withKeyboard(async (keyboard) => {
      await lookout.look()
      if (closing.aborted) throw new Refusal('failed', 'The peer ended first.')
      const { dialog: shown, shownMs, restedMs, pose } = lookout
      const typedMs = clock.since(pane.lastTypedAt)
      const step = nextPress({ asked, shown, decision, shownMs, restedMs, typedMs })
      if (step.type === 'press') await keyboard.press(step.key.bytes)
      return { step, pose }
    })
    if (step.type === 'refuse') throw new Refusal('conflict', step.cause)
    if (step.type === 'wait') {
      waits--
      await sleep(step.ms)
    } else if (step.key.final) {
      return confirm(hands, asked)
    } else {
      keys--
      await until(lookout, () => lookout.pose !== pose, REACTION_MS, closing)
    }
  }
  throw new Refusal('failed', 'The cursor did not come to rest on that option, so none was chosen.')
}

async function confirm({ lookout, closing }: Hands, asked: Identity): Promise<void> {
  const gone = (): boolean => !isSame(asked, lookout.dialog)
  // Some answers end the peer.
  if (await until(lookout, gone, REACTION_MS, closing).catch(() => true)) return
  throw new Refusal('failed', 'The key was pressed, but its pane still shows that dialog.')
}
