import type { DialogKey, ScreenDialog } from '#adapters/contract'
import type { Decision } from '#shared/approval'
import type { Trust } from '#shared/peer'

export const DIALOG_TIMES = {
  /** A dialog that has not changed for this long is fully drawn. */
  still: 300,
  /** A runtime may drop keys, or pass them to its composer, for this long after it draws a dialog. */
  arming: 700,
  /** The channel reports a request within this of its dialog, and the dialog goes within this of its answer. */
  channel: 3000,
  /** An owner who typed in the pane this recently sees the dialog there, and may have opened it. */
  present: 10_000,
  /** The owner's last key may not be on the screen yet. */
  echo: 500,
}

/** After this many failures to answer by itself, Muster asks the owner. */
const OWN_TRIES = 3

type Wait = { type: 'wait'; ms: number }

/** Whether `shown` is still the dialog that was `asked`. A disarmed one may hide its options. */
export function isSame(asked: Identity | null, shown: ScreenDialog | null): boolean {
  if (!asked || !shown) return asked === shown
  const labels = ({ options }: Identity): string => options.map(({ label }) => label).join('\n')
  return asked.wording === shown.wording && (!shown.armed || labels(asked) === labels(shown))
}

export interface Identity {
  wording: string
  options: { label: string }[]
}

interface Sighting {
  dialog: ScreenDialog
  starting: boolean
  trust: Trust
  /** How often an answer to this very dialog has failed. */
  failures: number
  shownMs: number
  /** How long the runtime's channel has had no open request. Null while it has, or may have, one. */
  quietMs: number | null
  typedMs: number
}

type Response =
  | Wait
  | { type: 'leave' }
  | { type: 'grant'; option: string }
  | { type: 'ask'; handling: 'owner-only' | 'upsell' }

/** What to do about a dialog that has no request yet. */
export function respondTo(sighting: Sighting): Response {
  const { dialog, starting, trust, failures, shownMs, quietMs, typedMs } = sighting
  const { purpose } = dialog
  if (quietMs === null || !dialog.armed) return { type: 'leave' }
  if (purpose.type === 'menu' && !starting) return { type: 'leave' }
  const drawn = DIALOG_TIMES.still - shownMs
  if (failures < OWN_TRIES) {
    if (purpose.type === 'upsell') return after([drawn], { type: 'ask', handling: 'upsell' })
    if (purpose.type === 'grant' && starting && trust[purpose.trust])
      return after([drawn], { type: 'grant', option: purpose.option })
  }
  const unclaimed = DIALOG_TIMES.channel - Math.min(shownMs, quietMs)
  const waits = starting ? [drawn] : [unclaimed, DIALOG_TIMES.present - typedMs]
  return after(waits, { type: 'ask', handling: 'owner-only' })
}

type Refused = { type: 'refuse'; cause: string }

/** The next key towards the decision, if the screen still shows that dialog and it takes keys. */
export function keyFor(
  asked: Identity,
  shown: ScreenDialog | null,
  decision: Decision,
): Refused | { type: 'press'; key: DialogKey } {
  const refuse = (cause: string): Refused => ({ type: 'refuse', cause })
  if (!shown || !isSame(asked, shown)) return refuse('That dialog is no longer in its pane.')
  if (!shown.armed) return refuse('A draft in its pane would get the keys. Send or clear it first.')
  if (decision.verdict === 'deny') {
    if (shown.cancel) return { type: 'press', key: shown.cancel }
    return refuse('No key is known to cancel this dialog. Choose an option, or use its pane.')
  }
  const wanted = decision.verdict === 'choose' ? decision.option : null
  const key = shown.options.find(({ label }) => label === wanted)?.key
  return key ? { type: 'press', key } : refuse('The dialog has no such option.')
}

interface Pressing {
  asked: Identity
  shown: ScreenDialog | null
  decision: Decision
  shownMs: number
  /** How long the cursor has been where it is. */
  restedMs: number
  typedMs: number
}

/** The final key waits for the cursor to rest, since an earlier key could still move it on. */
export function nextPress(view: Pressing): ReturnType<typeof keyFor> | Wait {
  const step = keyFor(view.asked, view.shown, view.decision)
  if (step.type === 'refuse') return step
  const { arming, echo, still } = DIALOG_TIMES
  const resting = step.key.final ? still - view.restedMs : 0
  return after([arming - view.shownMs, echo - view.typedMs, resting], step)
}

function after<Step>(waits: number[], step: Step): Step | Wait {
  const ms = Math.max(...waits)
  return ms > 0 ? { type: 'wait', ms } : step
}
