import { setTimeout as sleep } from 'node:timers/promises'
import type { BootScreen, PaneAccess } from '#adapters/contract'
import { clock } from '#shared/time/clock'

export const BOOT_TIMES = {
  /** Without a dialog, a start that takes longer than this has failed. */
  limit: 90_000,
  /** At its prompt for this long with no word on its channel, a peer is usable but unobserved. */
  channel: 15_000,
  /** A dialog that is not being answered by now waits for the owner, even if it got no card. */
  dialog: 3000,
  /** A look fails while the pane's client is being replaced, or as the peer ends. */
  retry: 300,
  /** Output comes in bursts, and one look serves a burst. */
  burst: 25,
}

type BootResult = { type: 'ready'; connected: boolean } | { type: 'failed'; reason: string }

interface BootView {
  screen: BootScreen
  connected: boolean
  /** Muster is pressing a dialog's keys. */
  answering: boolean
  /** How long the screen has read like this. */
  shownMs: number
}

type BootStep = BootResult | { type: 'ask-owner'; title: string } | { type: 'wait'; ms: number }

/** What to do about a starting peer now. */
export function nextBootStep({ screen, connected, answering, shownMs }: BootView): BootStep {
  const after = (due: number, step: BootStep): BootStep =>
    shownMs >= due ? step : { type: 'wait', ms: due - shownMs }
  switch (screen.type) {
    case 'hopeless':
      return { type: 'failed', reason: screen.reason }
    case 'prompt':
      return after(connected ? 0 : BOOT_TIMES.channel, { type: 'ready', connected })
    case 'loading': {
      const reason = `It was not ready after ${BOOT_TIMES.limit / 1000} s.`
      return after(BOOT_TIMES.limit, { type: 'failed', reason })
    }
    case 'dialog':
      if (answering) return { type: 'wait', ms: BOOT_TIMES.dialog }
      return after(BOOT_TIMES.dialog, { type: 'ask-owner', title: screen.title })
  }
}

interface Boot {
  pane: PaneAccess
  readScreen(screen: string): BootScreen
  answering(): boolean
  connected: Promise<void>
  /** The title of the dialog that waits for the owner, or null once there is none. */
  blocked(title: string | null): void
  signal: AbortSignal
}

/** Waits for a peer to be ready, looking only when it has written something. Null if aborted. */
export async function superviseBoot(boot: Boot): Promise<BootResult | null> {
  let connected = false
  let stirred = false
  let wake = (): void => {}
  const stir = (): void => {
    stirred = true
    wake()
  }
  const connecting = boot.connected.then(() => {
    connected = true
    stir()
  })
  boot.signal.addEventListener('abort', stir)
  const stopListening = boot.pane.onOutput(stir)
  let seen = { reading: '', since: 0 }

  const look = async (): Promise<BootStep> => {
    const screen = boot.readScreen(await boot.pane.screen())
    const reading = JSON.stringify(screen)
    const answering = boot.answering()
    const now = clock.running()
    if (reading !== seen.reading || (answering && screen.type === 'dialog'))
      seen = { reading, since: now }
    return nextBootStep({ screen, connected, answering, shownMs: now - seen.since })
  }

  try {
    while (!boot.signal.aborted) {
      stirred = false
      const wasConnected = connected
      const step = await look().catch((): BootStep => ({ type: 'wait', ms: BOOT_TIMES.retry }))
      if (boot.signal.aborted) break
      if (step.type === 'ready' || step.type === 'failed') return step
      boot.blocked(step.type === 'ask-owner' ? step.title : null)
      if (!stirred) {
        const timer = step.type === 'wait' ? setTimeout(stir, step.ms) : undefined
        await new Promise<void>((resolve) => {
          wake = resolve
        })
        clearTimeout(timer)
      }
      // The channel's first word is mostly the last thing missing, so it waits for no burst to end.
      await Promise.race([sleep(BOOT_TIMES.burst), ...(wasConnected ? [] : [connecting])])
    }
    return null
  } finally {
    stopListening()
  }
}
