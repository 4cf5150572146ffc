import { setTimeout as sleep } from 'node:timers/promises'
import type { BootScreen, PaneAccess } from '#adapters/contract'
import type { Trust } from '#shared/peer'

export const BOOT_TIMES = {
  /** Without a dialog, a start that takes longer than this has failed. */
  limit: 90_000,
  /** At its prompt for this long with no word on its channel, a peer is usable but unobserved. */
  channel: 15_000,
  /** A dialog is read only once it is fully drawn, and takes keys only a moment after that. */
  still: 300,
  /** A key that changed nothing in this time was lost, and is pressed again. */
  key: 4000,
  /** Output comes in bursts, and one look serves a burst. */
  burst: 25,
}

export type BootResult = { type: 'ready'; connected: boolean } | { type: 'failed'; reason: string }

export interface BootView {
  screen: BootScreen
  connected: boolean
  trust: Trust
  /** How long the screen has not changed, and how long it has been of this type. */
  stillMs: number
  typeMs: number
  /** How long ago a key was pressed on this very screen. */
  pressedMs: number | null
}

export type BootStep =
  | BootResult
  | { type: 'press'; key: string }
  | { type: 'ask-owner'; title: string }
  | { type: 'wait'; ms: number }

/** What to do about a starting peer now. A dialog that grants something needs the owner's trust. */
export function nextBootStep(view: BootView): BootStep {
  const { screen, connected } = view
  const after = (elapsed: number, due: number, step: BootStep): BootStep =>
    elapsed >= due ? step : { type: 'wait', ms: due - elapsed }
  switch (screen.type) {
    case 'hopeless':
      return { type: 'failed', reason: screen.reason }
    case 'prompt':
      return after(view.typeMs, connected ? 0 : BOOT_TIMES.channel, { type: 'ready', connected })
    case 'loading': {
      const reason = `It was not ready after ${BOOT_TIMES.limit / 1000} s.`
      return after(view.typeMs, BOOT_TIMES.limit, { type: 'failed', reason })
    }
    case 'dialog': {
      if (!screen.accept || !view.trust[screen.accept.trust]) {
        return after(view.typeMs, BOOT_TIMES.still, { type: 'ask-owner', title: screen.title })
      }
      const press: BootStep = { type: 'press', key: screen.accept.key }
      return view.pressedMs === null
        ? after(view.stillMs, BOOT_TIMES.still, press)
        : after(view.pressedMs, BOOT_TIMES.key, press)
    }
  }
}

export interface Boot {
  pane: PaneAccess
  readScreen(screen: string): BootScreen
  trust(): Trust
  connected: Promise<void>
  /** The title of the dialog that waits for the owner, or null once there is none. */
  blocked(title: string | null): void
  signal: AbortSignal
}

/** Sees a peer through its boot dialogs, looking only when it has written something. Null if aborted. */
export async function superviseBoot(boot: Boot): Promise<BootResult | null> {
  let connected = false
  let stirred = false
  let wake = (): void => {}
  const stir = (): void => {
    stirred = true
    wake()
  }
  void boot.connected.then(() => {
    connected = true
    stir()
  })
  boot.signal.addEventListener('abort', stir)
  const stopListening = boot.pane.onOutput(stir)
  const seen = { text: '', textAt: 0, type: '', typeAt: 0, pressedAt: null as number | null }

  const look = (): Promise<BootStep> =>
    boot.pane.withKeyboard(async (keyboard) => {
      const text = await boot.pane.screen()
      const screen = boot.readScreen(text)
      const now = performance.now()
      if (text !== seen.text) Object.assign(seen, { text, textAt: now, pressedAt: null })
      if (screen.type !== seen.type) Object.assign(seen, { type: screen.type, typeAt: now })
      const step = nextBootStep({
        screen,
        connected,
        trust: boot.trust(),
        stillMs: now - seen.textAt,
        typeMs: now - seen.typeAt,
        pressedMs: seen.pressedAt === null ? null : now - seen.pressedAt,
      })
      if (step.type !== 'press') return step
      seen.pressedAt = now
      await keyboard.press(step.key)
      return { type: 'wait', ms: BOOT_TIMES.key }
    })

  try {
    while (!boot.signal.aborted) {
      stirred = false
      // A look fails while the pane's client is being replaced, or as the peer ends.
      const step = await look().catch((): BootStep => ({ type: 'wait', ms: BOOT_TIMES.still }))
      if (boot.signal.aborted) break
      if (step.type === 'ready' || step.type === 'failed') return step
      if (step.type === 'ask-owner') boot.blocked(step.title)
      else if (seen.type !== 'dialog') boot.blocked(null)
      if (!stirred) {
        const timer = step.type === 'wait' ? setTimeout(stir, step.ms) : undefined
        await new Promise<void>((resolve) => {
          wake = resolve
        })
        clearTimeout(timer)
      }
      await sleep(BOOT_TIMES.burst)
    }
    return null
  } finally {
    stopListening()
  }
}
