import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Activity } from '#shared/peer'
import { clock } from '#shared/time/clock'
import type { Keyboard, PaneAccess, SessionContext } from '../contract'
import { type Handover, held } from '../courier'
import { type Composer, hasStash, isInserting, readComposer } from './composer'
import { Kept } from './kept'
import { carried, Leftovers, NO_LEFTOVERS, nextChore, poseOf, TIMES } from './leftovers'
import type { Observer } from './observer'

/** It sets a draft aside, and at an empty prompt brings it back. */
const STASH = '\x13'
const ESCAPE = '\x1b'
const CLEAR_DRAFT = '\x03'

/** The owner's last key may not be on the screen yet. */
const ECHO_MS = 500
/** An interrupted prompt is back in the composer this soon after the status says idle. */
const RESTORE_MS = 250
const REDRAW_WAIT = { tries: 40, everyMs: 50 }
/** While something is left to tidy, the screen is read this soon after it changes. */
const TIDY_MS = 500

const WHY_NOT_NOW: Partial<Record<Activity, string>> = {
  working: 'it is in the middle of a turn',
  'needs-you': 'it waits for an answer from you',
}

/**
 * Enters text at Claude's prompt without answering a dialog or touching the owner's draft.
 * It types only between turns, and never presses Enter twice: a second one would approve a tool.
 */
export class Typist {
  readonly #pane: PaneAccess
  readonly #turn: Observer
  readonly #kept: Kept<Leftovers>
  readonly #stopListening: () => void
  #shown = { pose: '', since: 0 }
  #next: { at: number; timer: NodeJS.Timeout } | null = null
  #closed = false

  constructor({ dir, pane }: SessionContext, turn: Observer) {
    this.#pane = pane
    this.#turn = turn
    this.#kept = new Kept(join(dir, 'leftovers.json'), Leftovers)
    const changed = (): void => this.#tidyIn(TIDY_MS)
    this.#stopListening = pane.onOutput(changed)
    turn.on('change', changed)
    changed()
  }

  /** tmux makes the file `proof` as it types. */
  async enter(text: string, committing: () => void, proof?: string): Promise<Handover> {
    return (
      this.#obstacle() ??
      this.#pane.withKeyboard(async (keyboard) => {
        const { composer, busy } = await this.#tidy(keyboard, { entering: true })
        if (composer.state === 'absent') return held('something else is open in its pane')
        if (busy) return held('it has yet to take what was last typed', TIDY_MS)
        if (composer.state === 'draft') {
          if (composer.stashed) return held('you have a draft in its pane, and another stashed')
          const rest = TIMES.rest - clock.since(this.#shown.since)
          if (rest > 0) return held('you are typing in its pane', rest)
          // Claude brings a stashed draft back by itself after the next prompt.
          this.#note({ stash: true })
          if ((await this.#press(keyboard, STASH, composer))?.state !== 'empty')
            return held('you have a draft in its pane', TIMES.rest)
        }
        this.#turn.look()
        const obstacle = this.#obstacle({ keysAreHeld: true })
        if (obstacle) return obstacle
        committing()
        await keyboard.submit(text, proof)
        return { type: 'sent' }
      })
    )
  }

  /** Ends the turn. One that has had no output puts its prompt back, an Enter from being resent. */
  escape(): Promise<void> {
    return this.#pane.withKeyboard(async (keyboard) => {
      const before = await this.#pane.screen()
      if (isInserting(before)) {
        await keyboard.press(ESCAPE)
        await this.#screenShows((screen) => !isInserting(screen))
      }
      if (this.#turn.betweenTurns) return
      if (this.#turn.prompt.message && readComposer(before).state === 'empty')
        this.#note({ envelope: { at: Date.now() } })
      await keyboard.press(ESCAPE)
    })
  }

  async dropRestoredPrompt(): Promise<void> {
    if (!this.#leftovers.envelope) return
    await sleep(RESTORE_MS)
    await this.tidy()
  }

  /** Takes out of the composer what Muster left there, and brings back a draft that it stashed. */
  async tidy(): Promise<void> {
    await this.#pane.withKeyboard((keyboard) => this.#tidy(keyboard, { entering: false }))
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#next?.timer)
    this.#stopListening()
  }

  get #leftovers(): Leftovers {
    return this.#kept.value ?? NO_LEFTOVERS
  }

  #note(change: Partial<Leftovers>): void {
    this.#kept.set({ ...this.#leftovers, ...change })
  }

  /** Gives the composer as it is then, and whether there is more to do later. */
  async #tidy(
    keyboard: Keyboard,
    { entering }: { entering: boolean },
  ): Promise<{ composer: Composer; busy: boolean }> {
    for (;;) {
      const screen = await this.#pane.screen()
      const composer = readComposer(screen)
      if (this.#closed || composer.state === 'absent')
        return { composer: { state: 'absent' }, busy: false }
      if (!this.#turn.betweenTurns) return { composer, busy: true }
      const now = Date.now()
      const pose = poseOf(screen)
      if (pose !== this.#shown.pose) this.#shown = { pose, since: now }
      const unconfirmed = this.#turn.unconfirmed.latest
      const chore = nextChore({
        composer,
        pose,
        entering,
        now,
        stashed: hasStash(screen),
        leftovers: carried(this.#leftovers, (at) => clock.carry(at)),
        restedMs: now - clock.carry(this.#shown.since),
        unconfirmedAt: unconfirmed && clock.carry(unconfirmed.at),
        ownerTypedAt: clock.carry(this.#pane.lastTypedAt),
      })
      switch (chore.type) {
        case 'none':
          return { composer, busy: false }
        case 'wait':
          this.#tidyIn(chore.ms)
          return { composer, busy: true }
        case 'forget':
          this.#note(chore.change)
          break
        case 'withdraw':
          this.#note({ envelope: { at: now } })
          if (unconfirmed) this.#turn.unconfirmed.forget(unconfirmed.id)
          break
        case 'clear':
        case 'unstash':
          await this.#press(keyboard, chore.type === 'clear' ? CLEAR_DRAFT : STASH, composer)
      }
    }
  }

  #tidyIn(ms: number): void {
    const at = Date.now() + ms
    if (this.#closed || (this.#next && this.#next.at <= at) || !this.#turn.betweenTurns) return
    if (!Object.values(this.#leftovers).some(Boolean) && !this.#turn.unconfirmed.latest) return
    clearTimeout(this.#next?.timer)
    const timer = setTimeout(() => {
      this.#next = null
      this.tidy().catch(() => this.#tidyIn(TIMES.rest))
    }, ms)
    this.#next = { at, timer }
  }

  /** Gives the composer once the key has changed it. Null if that is taking long. */
  async #press(keyboard: Keyboard, key: string, from: Composer): Promise<Composer | null> {
    const { pose } = this.#shown
    const lostIn = (ms: number): void => {
      const at = Date.now()
      this.#note({ key: { pose, at, lostAt: at + ms } })
    }
    lostIn(TIMES.doubt)
    await keyboard.press(key)
    lostIn(TIMES.patience)
    const screen = await this.#screenShows((next) => readComposer(next).state !== from.state)
    if (screen === null) return null
    this.#note({ key: null })
    return readComposer(screen)
  }

  #obstacle({ keysAreHeld = false } = {}): Handover | null {
    const { activity, betweenTurns, ending } = this.#turn
    if (!betweenTurns) return held(WHY_NOT_NOW[activity] ?? 'its state is not known')
    if (ending) return held('its turn is ending', ECHO_MS)
    const typing = !keysAreHeld && clock.since(this.#pane.lastTypedAt) < ECHO_MS
    return typing ? held('you are typing in its pane', ECHO_MS) : null
  }

  async #screenShows(wanted: (screen: string) => boolean): Promise<string | null> {
    for (let tries = 0; tries < REDRAW_WAIT.tries && !this.#closed; tries++) {
      await sleep(REDRAW_WAIT.everyMs)
      const screen = await this.#pane.screen()
      if (wanted(screen)) return screen
    }
    return null
  }
}
