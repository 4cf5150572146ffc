import { setTimeout as sleep } from 'node:timers/promises'
import type { Activity } from '#shared/peer'
import type { Handover, PaneAccess } from '../contract'
import { readComposer } from './screens'

const STASH = '\x13'

/** A draft that has not changed for this long is not being typed, and can be set aside. */
const DRAFT_REST_MS = 2000
/** The owner's last key may not be on the screen yet. */
const ECHO_MS = 500
const STASH_WAIT = { tries: 40, everyMs: 50 }

const WHY_NOT_IDLE: Record<Exclude<Activity, 'idle'>, string> = {
  working: 'it is in the middle of a turn',
  'needs-you': 'it waits for an answer from you',
  limited: 'it is rate-limited',
  unknown: 'its state is not known',
}

const held = (reason: string, retryMs?: number): Handover => ({ type: 'held', reason, retryMs })

/**
 * Enters text at Claude's prompt without answering a dialog or touching the owner's draft.
 * It types only between turns, and never presses Enter twice: a second one would approve a tool.
 */
export class Typist {
  readonly #pane: PaneAccess
  readonly #activity: () => Activity
  #draft = { text: '', since: 0 }

  constructor(pane: PaneAccess, activity: () => Activity) {
    this.#pane = pane
    this.#activity = activity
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
          if (!(await this.#emptied())) return held('you have a draft in its pane')
        }
        const obstacle = this.#obstacle({ keysAreHeld: true })
        if (obstacle) return obstacle
        committing()
        await keyboard.submit(text)
        return { type: 'sent' }
      })
    )
  }

  #obstacle({ keysAreHeld = false } = {}): Handover | null {
    const activity = this.#activity()
    if (activity !== 'idle') return held(WHY_NOT_IDLE[activity])
    const typing = !keysAreHeld && Date.now() - this.#pane.lastTypedAt < ECHO_MS
    return typing ? held('you are typing in its pane', ECHO_MS) : null
  }

  #atRest(text: string): boolean {
    if (text !== this.#draft.text) this.#draft = { text, since: Date.now() }
    return Date.now() - this.#draft.since >= DRAFT_REST_MS
  }

  async #emptied(): Promise<boolean> {
    for (let tries = 0; tries < STASH_WAIT.tries; tries++) {
      await sleep(STASH_WAIT.everyMs)
      if (readComposer(await this.#pane.screen()).state === 'empty') return true
    }
    return false
  }
}
