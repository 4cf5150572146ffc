import type {
  Gate,
  OpenAsk,
  ScreenDialog,
  Session,
  SessionContext,
  SessionEvent,
} from '#adapters/contract'
import type { Decision } from '#shared/approval'
import type { Trust } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import { Lookout } from './lookout'
import { press } from './press'
import { asChoice, type DialogRequest, isDialogKey, newRequest, RequestFile } from './request'
import { DIALOG_TIMES, type Identity, isSame, keyFor, respondTo } from './steps'

interface DialogParts extends SessionContext {
  connect(context: SessionContext): Session
  read(screen: string): ScreenDialog | null
  peer(): { cwd: string; trust: Trust; starting: boolean }
  /** The title of the dialog whose card waits for the owner, or null once there is none. */
  waitsAt(title: string | null): void
}

/** A runtime's session, with the dialogs that only its screen shows added to its requests. */
export class ScreenDialogs implements Session {
  readonly controls: Session['controls']
  readonly courier: Session['courier']
  readonly serveHook: Session['serveHook']
  readonly unsaved: Session['unsaved']
  /** Keys are being pressed. */
  answering = false
  readonly #parts: DialogParts
  readonly #session: Session
  readonly #lookout: Lookout
  readonly #file: RequestFile
  readonly #closing = new AbortController()
  #request: DialogRequest | null
  /** Null until the channel has spoken: a list without its requests would withdraw them. */
  #reported: OpenAsk[] | null = null
  #reportedAt = 0
  #failed: { dialog: Identity; count: number; cause: string } | null = null

  constructor(parts: DialogParts) {
    const { dir, pane, read } = parts
    this.#parts = parts
    this.#file = new RequestFile(dir)
    this.#request = this.#file.read()
    const eager = (): boolean => this.answering || parts.peer().starting
    this.#lookout = new Lookout({ pane, read, eager }).on('change', () => this.#consider())
    try {
      this.#session = parts.connect({ dir, pane, report: (event) => this.#hear(event) })
    } catch (error) {
      this.#lookout.close()
      throw error
    }
    this.controls = this.#session.controls
    this.courier = this.#session.courier
    this.serveHook = this.#session.serveHook?.bind(this.#session)
    this.unsaved = this.#session.unsaved?.bind(this.#session)
    if (this.#request) this.#showWaiting()
  }

  readonly gate: Gate = {
    refresh: async () => {
      const refreshing = this.#session.gate?.refresh()
      if (!this.#request) return refreshing
      // A dialog can be answered even if the channel is down.
      await Promise.all([refreshing?.catch(() => {}), this.#lookout.look()])
      if (!this.answering && this.#isStale()) {
        this.#setRequest(null)
        this.#lookout.lookIn(0)
      }
    },

    check: async (key, decision) => {
      if (!isDialogKey(key)) return this.#channelGate().check?.(key, decision)
      if (this.#request?.key !== key) throw new Refusal('conflict', 'That dialog has gone.')
      const shown = this.#lookout.dialog
      const step = keyFor(this.#request.dialog, shown, asChoice(decision, shown))
      if (step.type === 'refuse') throw new Refusal('conflict', step.cause)
      this.#file.forget()
    },

    answer: async (key, decision) => {
      if (!isDialogKey(key)) return this.#channelGate().answer(key, decision)
      if (this.#request?.key !== key || this.answering) return
      const { ask, dialog } = this.#request
      await this.#answer(dialog, asChoice(decision, this.#lookout.dialog))
      if (ask.kind === 'plan' && decision.verdict === 'deny' && decision.reason?.trim())
        await this.#session.planner?.revise(decision.reason)
    },
  }

  close(): void {
    this.#closing.abort()
    this.#lookout.close()
    this.#session.close()
  }

  #channelGate(): Gate {
    if (this.#session.gate) return this.#session.gate
    throw new Refusal('conflict', 'Its channel is down, so answer it in its pane.')
  }

  #hear(event: SessionEvent): void {
    const wasQuiet = this.#reported?.length === 0
    if (event.type === 'asking') {
      this.#reported = event.open
      // The channel was late in reporting this dialog. A subagent's request may be another matter.
      const claimed = event.open.some(({ ask }) => !ask.subagent)
      if (claimed && this.#request && !this.answering) this.#setRequest(null)
      else this.#publish()
    } else {
      // A channel that has failed says only that.
      if (event.type === 'activity') this.#reported ??= []
      this.#parts.report(event)
    }
    if (this.#isStale()) this.#lookout.lookIn(0)
    if (wasQuiet || this.#reported?.length !== 0) return
    this.#reportedAt = performance.now()
    this.#lookout.lookIn(0)
  }

  #isStale(): boolean {
    if (!this.#request) return false
    const { ask, dialog } = this.#request
    // The same dialog can stay while a later turn changes the plan that it would carry out.
    const plan = ask.kind === 'plan' ? ask.content : null
    return !isSame(dialog, this.#lookout.dialog) || plan !== this.#plan()
  }

  /** The plan that the dialog on the screen is about, if it is about one and that is known. */
  #plan(): string | null {
    const asked = this.#lookout.dialog?.purpose.type === 'plan'
    return (asked && this.#session.planner?.plan()) || null
  }

  #consider(): void {
    const lookout = this.#lookout
    if (this.answering || !this.#reported) return
    if (this.#isStale()) {
      // It may only be in the middle of a redraw.
      if (lookout.shownMs >= DIALOG_TIMES.still) this.#setRequest(null)
      else lookout.lookIn(DIALOG_TIMES.still)
    }
    if (this.#failed && !isSame(this.#failed.dialog, lookout.dialog)) this.#failed = null
    if (lookout.dialog && !this.#request) this.#respond(lookout.dialog)
  }

  #respond(dialog: ScreenDialog): void {
    const { cwd, trust, starting } = this.#parts.peer()
    const response = respondTo({
      dialog,
      starting,
      trust,
      failures: this.#failed?.count ?? 0,
      shownMs: this.#lookout.shownMs,
      quietMs: this.#reported?.length === 0 ? performance.now() - this.#reportedAt : null,
      typedMs: clock.since(this.#parts.pane.lastTypedAt),
    })
    if (response.type === 'wait') this.#lookout.lookIn(response.ms)
    // A failure is counted, and in the end shown on a card.
    if (response.type === 'grant')
      this.#answer(dialog, { verdict: 'choose', option: response.option }).catch(() => {})
    if (response.type !== 'ask') return
    const details = this.#failed ? [`The last answer failed. ${this.#failed.cause}`] : []
    this.#setRequest(
      newRequest(dialog, this.#plan(), { cwd, details, handling: response.handling }),
    )
  }

  /** The request ends here either way. A dialog that stays is asked about afresh. */
  async #answer(dialog: Identity, decision: Decision): Promise<void> {
    const closing = this.#closing.signal
    this.#file.forget()
    this.answering = true
    try {
      this.#parts.waitsAt(null)
      await press({ pane: this.#parts.pane, lookout: this.#lookout, closing }, dialog, decision)
      this.#failed = null
    } catch (error) {
      this.#failed = { dialog, count: (this.#failed?.count ?? 0) + 1, cause: messageOf(error) }
      throw error
    } finally {
      this.answering = false
      this.#setRequest(null)
      this.#lookout.lookIn(0)
    }
  }

  #setRequest(request: DialogRequest | null): void {
    if (this.#closing.signal.aborted) return
    this.#request = request
    if (request?.ask.handling === 'owner-only') this.#file.write(request)
    else this.#file.forget()
    this.#publish()
    this.#showWaiting()
  }

  #publish(): void {
    if (!this.#reported) return
    const own = this.#request ? [this.#request] : []
    this.#parts.report({ type: 'asking', open: [...this.#reported, ...own] })
  }

  #showWaiting(): void {
    const ask = this.#request?.ask
    this.#parts.waitsAt(ask?.handling === 'owner-only' ? ask.summary : null)
  }
}
