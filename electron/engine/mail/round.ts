import type { Courier, Handover } from '#adapters/courier'
import { envelope } from '#adapters/envelope'
import { messageOf } from '#shared/refusal'
import type { Run } from '../lifecycle/runs'
import type { MailStore } from './store'

/** With no receipt by then, a message counts as failed. A later receipt still corrects that. */
export const RECEIPT_MS = 120_000
/** While a message is held, a busy pane is looked at no more often than this. */
const OUTPUT_RETRY_MS = 250

const UNCONFIRMED =
  'it was typed in, but the agent did not confirm it; look at its pane before you send it again'

/**
 * Delivers one running peer's mail: one message at a time, in order, and each at most once.
 * `delivering` is stored before the message is handed over, and only a receipt leads on from it.
 */
export class Round {
  readonly #run: Run
  readonly #courier: Courier
  readonly #store: MailStore
  #busy = false
  #again = false
  #retry: NodeJS.Timeout | undefined
  #stopListening: (() => void) | undefined
  #awaited: { id: string; timer: NodeJS.Timeout } | undefined

  constructor(run: Run, courier: Courier, store: MailStore) {
    this.#run = run
    this.#courier = courier
    this.#store = store
    run.holding.signal.addEventListener('abort', () => {
      this.#stopRetrying()
      clearTimeout(this.#awaited?.timer)
    })
  }

  /** Looks at whether the next message can go. Safe to call at any time. */
  async nudge(): Promise<void> {
    this.#again = true
    if (this.#busy) return
    this.#busy = true
    try {
      while (this.#again && !this.#over) {
        this.#again = false
        await this.#step()
      }
    } catch (error) {
      if (!this.#over) console.error('Cannot deliver mail:', error)
    } finally {
      this.#busy = false
    }
  }

  get #over(): boolean {
    return this.#run.holding.signal.aborted
  }

  async #step(): Promise<void> {
    this.#stopRetrying()
    const [next] = this.#store.undelivered(this.#run.peer)
    if (next?.status === 'delivering') this.#awaitReceipt(next.id)
    if (next?.status !== 'queued') return
    // Before the attempt, so that no output falls between it and the wait.
    this.#retryOnOutput()
    const handover = await this.#courier
      .deliver(
        {
          id: next.id,
          text: envelope({
            ...this.#store.get(next.id),
            runtime: 'muster',
            intelligence: 'natural',
            repliable: true,
          }),
        },
        () => this.#store.mark(next.id, 'delivering'),
      )
      .catch(
        (error: unknown): Handover => ({ type: 'held', reason: messageOf(error), retryMs: 1000 }),
      )
    if (this.#over) return
    if (this.#store.get(next.id).status !== 'queued') {
      this.#again = true
    } else if (handover.type === 'held') {
      this.#store.mark(next.id, 'queued', handover.reason)
      if (handover.retryMs) this.#retryIn(handover.retryMs)
    }
  }

  #awaitReceipt(id: string): void {
    if (this.#awaited?.id === id) return
    clearTimeout(this.#awaited?.timer)
    const giveUp = (): void => {
      if (this.#store.get(id).status === 'delivering') this.#store.mark(id, 'failed', UNCONFIRMED)
    }
    this.#awaited = { id, timer: setTimeout(giveUp, RECEIPT_MS) }
  }

  #retryOnOutput(): void {
    this.#stopListening = this.#run.pane.onOutput(() => {
      this.#stopRetrying()
      this.#retryIn(OUTPUT_RETRY_MS)
    })
  }

  #retryIn(ms: number): void {
    this.#retry ??= setTimeout(() => void this.nudge(), ms)
  }

  #stopRetrying(): void {
    clearTimeout(this.#retry)
    this.#retry = undefined
    this.#stopListening?.()
  }
}
