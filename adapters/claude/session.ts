import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import type { Gate, PaneAccess, Session, SessionContext } from '../contract'
import type { Courier } from '../courier'
import { UNSAVED, unsavedIn } from '../unsaved'
import { until } from '../until'
import { hasStash, readComposer } from './composer'
import { ClaudeCourier } from './courier'
import { Observer } from './observer'
import { Typist } from './typist'

/** How long Claude gets to act on a key or a command before that counts as ignored. */
const REACTION_MS = 10_000
/** How long a command waits for a turn, or a compaction, to end. */
const TURN_MS = 10 * 60_000

export class ClaudeSession implements Session {
  readonly courier: Courier
  readonly #observer: Observer
  readonly #pane: PaneAccess
  readonly #typist: Typist
  readonly #interrupts = new Serial()
  readonly #commands = new Serial()
  readonly #closing = new AbortController()

  constructor(context: SessionContext) {
    this.#observer = new Observer(context)
    this.#pane = context.pane
    this.#typist = new Typist(context, this.#observer)
    const commanded = (): boolean => !this.#commands.idle || !this.#interrupts.idle
    this.courier = new ClaudeCourier(this.#observer, this.#typist, commanded)
  }

  readonly controls = {
    interrupt: () => this.#interrupts.run(() => this.#interrupt()),
    compact: () => this.#commands.run(() => this.#restartWith('/compact')),
    clear: () => this.#commands.run(() => this.#restartWith('/clear')),
  }

  readonly gate: Gate = {
    refresh: async () => this.#observer.look(),
    check: async (key) => this.#observer.asks.check(key),
    answer: async (key, decision) => this.#observer.asks.answer(key, decision),
  }

  serveHook(key: string): Promise<string> {
    this.#observer.look()
    return this.#observer.asks.reply(key)
  }

  async unsaved(): Promise<string | null> {
    this.#observer.look()
    const { runsCommand, betweenTurns, activity } = this.#observer
    if (runsCommand) return UNSAVED.command
    if (betweenTurns && activity === 'working') return UNSAVED.subagent
    const screen = await this.#pane.screen()
    return hasStash(screen) ? UNSAVED.draft : unsavedIn(readComposer(screen).state)
  }

  close(): void {
    this.#closing.abort()
    this.#typist.close()
    this.#observer.close()
  }

  /** At an idle prompt it sends nothing: two Escapes there open the rewind dialog. */
  async #interrupt(): Promise<void> {
    const observer = this.#observer
    observer.look()
    if (observer.betweenTurns) {
      if (observer.activity !== 'working') return
      throw new Refusal(
        'conflict',
        'Its turn is over, and only background agents work. End them in its pane.',
      )
    }
    observer.asks.interrupting()
    await this.#typist.escape()
    if (!(await this.#until(() => observer.betweenTurns, REACTION_MS))) {
      throw new Refusal('failed', 'Claude got Escape but is still busy. Look at its pane.')
    }
    observer.interrupted()
    await this.#typist.dropRestoredPrompt()
  }

  /** Runs a slash command between turns. Both of ours end in a SessionStart. */
  async #restartWith(command: string): Promise<void> {
    const observer = this.#observer
    let before = observer.start
    for (;;) {
      await this.#until(() => observer.activity !== 'working', TURN_MS)
      const handover = await this.#typist.enter(command, () => {
        before = observer.start
      })
      if (handover.type === 'sent') break
      if (!handover.retryMs)
        throw new Refusal('conflict', `Cannot run ${command} now: ${handover.reason}.`)
      await this.#until(() => false, handover.retryMs)
    }
    const done = (): boolean => observer.start !== before
    await this.#until(() => done() || observer.activity === 'working', REACTION_MS)
    await this.#until(() => observer.activity !== 'working', TURN_MS)
    if (await this.#until(done, 1000)) return
    throw new Refusal('failed', `Claude did not carry out ${command}. Its pane says why.`)
  }

  /** False if the time runs out first. */
  #until(condition: () => boolean, ms: number): Promise<boolean> {
    return until(this.#observer, condition, ms, this.#closing.signal)
  }
}
