import { setTimeout as sleep } from 'node:timers/promises'
import type { Activity } from '#shared/peer'
import type { PaneAccess } from '../contract'
import type { Handover } from '../courier'
import { type Composer, isInserting, readComposer } from './composer'

const STASH = '\x13'
const ESCAPE = '\x1b'
const CLEAR_DRAFT = '\x03'

/** A draft that has not changed for this long is not being typed, and can be set aside. */
const DRAFT_REST_MS = 2000
/** The owner's last key may not be on the screen yet. */
const ECHO_MS = 500
/** An interrupted prompt is back in the composer this soon after the status says idle. */
const RESTORE_MS = 250
const REDRAW_WAIT = { tries: 40, everyMs: 50 }

const WHY_NOT_NOW: Partial<Record<Activity, string>> = {
  working: 'it is in the middle of a turn',
  'needs-you': 'it waits for an answer from you',
}

interface Turn {
  readonly activity: Activity
  readonly betweenTurns: boolean
}

const held = (reason: string, retryMs?: number): Handover => ({ type: 'held', reason, retryMs })

/**
 * Enters text at Claude's prompt without answering a dialog or touching the owner's draft.
 * It types only between turns, and never presses Enter twice: a second one would approve a tool.
 */
export class Typist {
  readonly #pane: PaneAccess
  readonly #turn: Turn
  #draft = { text: '', since: 0 }

  constructor(pane: PaneAccess, turn: Turn) {
    this.#pane = pane
    this.#turn = turn
  }

  async enter(text: string, committing: () => void): Promise<Handover> {
    return (
      this.#obstacle() ??
      this.#pane.withKeyboard(async (keyboard) => {
        const composer = readComposer(await this.#pane.screen())
        if (composer.state === 'absent') return held('something else is open in its pane')
        if (composer.state === 'draft') {
          if (composer.stashed) return held('you have a draft in its pane, and another stashed')
          if (!this.#atRest(composer.text)) return held('you are typing in its pane', DRAFT_REST_MS)
          // Claude brings a stashed draft back by itself after the next prompt.
          await keyboard.press(STASH)
          if (!(await this.#composerBecomes('empty'))) return held('you have a draft in its pane')
        }
        const obstacle = this.#obstacle({ keysAreHeld: true })
        if (obstacle) return obstacle
        committing()
        await keyboard.submit(text)
        return { type: 'sent' }
      })
    )
  }

  /** Ends the turn. Gives whether the composer was empty until then. */
  escape(): Promise<boolean> {
    return this.#pane.withKeyboard(async (keyboard) => {
      const before = await this.#pane.screen()
      if (isInserting(before)) {
        await keyboard.press(ESCAPE)
        await this.#screenShows((screen) => !isInserting(screen))
      }
      if (!this.#turn.betweenTurns) await keyboard.press(ESCAPE)
      return readComposer(before).state === 'empty'
    })
  }

  /** A turn that ends before any output puts its prompt back, one Enter from being sent again. */
  async dropRestoredPrompt(since: number): Promise<void> {
    await sleep(RESTORE_MS)
    await this.#pane.withKeyboard(async (keyboard) => {
      const restored = readComposer(await this.#pane.screen())
      if (restored.state !== 'draft' || this.#pane.lastTypedAt >= since) return
      if (!/^(<iap |\[Pasted text)/.test(restored.text)) return
      await keyboard.press(CLEAR_DRAFT)
      await this.#composerBecomes('empty')
    })
  }

  #obstacle({ keysAreHeld = false } = {}): Handover | null {
    const { activity, betweenTurns } = this.#turn
    if (!betweenTurns) return held(WHY_NOT_NOW[activity] ?? 'its state is not known')
    const typing = !keysAreHeld && Date.now() - this.#pane.lastTypedAt < ECHO_MS
    return typing ? held('you are typing in its pane', ECHO_MS) : null
  }

  #atRest(text: string): boolean {
    if (text !== this.#draft.text) this.#draft = { text, since: Date.now() }
    return Date.now() - this.#draft.since >= DRAFT_REST_MS
  }

  #composerBecomes(state: Composer['state']): Promise<boolean> {
    return this.#screenShows((screen) => readComposer(screen).state === state)
  }

  async #screenShows(wanted: (screen: string) => boolean): Promise<boolean> {
    for (let tries = 0; tries < REDRAW_WAIT.tries; tries++) {
      await sleep(REDRAW_WAIT.everyMs)
      if (wanted(await this.#pane.screen())) return true
    }
    return false
  }
}
