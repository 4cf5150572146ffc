import type { Courier, Handover, Trace } from '#adapters/courier'
import type { MailControl } from '#shared/message'
import { type Activity, activityOf, MUSTER } from '#shared/peer'
import { isRefusal, messageOf } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import type { PeerRecord } from '../fleet/record'
import type { Run } from '../lifecycle/runs'
import { type Doubt, type Entry, isOpen } from './entry'
import type { Ledger } from './ledger'
import type { Line } from './line'
import { mayBeLost } from './recall'
import type { MailStore } from './store'

/** While a message is held up, a busy pane is looked at no more often than this. */
const STIR_MS = 250
/** Each try of a control that the pane refuses shows as two changes of status. */
const CONTROL_AGAIN_MS = 10_000
const AFTER_ERROR_MS = 1000
const TRACE_AGAIN_MS = { first: 250, most: 5000 }
/** How long the record of an agent with nothing to do may leave a message in doubt. */
export const DOUBT_MS = 120_000

const BUSY: Partial<Record<Activity, string>> = {
  working: 'it is in the middle of a turn',
  'needs-you': 'it waits for an answer from you',
}

const UNTRACED =
  'it was handed over, and nothing shows whether it arrived; read the conversation before you retry it'

interface RoundParts {
  run: Run
  courier: Courier
  store: MailStore
  ledger: Ledger
  peer(): PeerRecord
  line(): Line
  envelopeOf(entry: Entry): string
  mayControl(sender: string): boolean
  /** What `obstacleTo` gives has changed. */
  obstructed(): void
}

/**
 * Delivers one running agent's mail, one message at a time and in order.
 *
 * A doubt is stored before each hand-over, and only a receipt or a trace settles it. So wherever
 * the engine or the agent dies, the message is looked for before it is sent again.
 */
export class Round {
  readonly #parts: RoundParts
  #busy = false
  #again = false
  #recalled = false
  #retry: { timer: NodeJS.Timeout; at: number } | undefined
  #stopListening: (() => void) | undefined
  #obstacle: { id: string; reason: string } | undefined
  /** Handed over by this round, so its receipt can still come. */
  #awaited: string | undefined
  #refusedAt = Number.NEGATIVE_INFINITY
  #unsure: { id: string; since: number; waitMs: number } | undefined

  constructor(parts: RoundParts) {
    this.#parts = parts
    parts.run.holding.signal.addEventListener('abort', () => this.#rest())
  }

  obstacleTo(id: string): string | null {
    return this.#obstacle?.id === id ? this.#obstacle.reason : null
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
      this.#retryIn(TRACE_AGAIN_MS.most)
    } finally {
      this.#busy = false
    }
  }

  /** The agent has done something, which may have cleared the way. */
  stir(): void {
    if (this.#stopListening) this.#retryIn(STIR_MS)
  }

  get #over(): boolean {
    return this.#parts.run.holding.signal.aborted
  }

  async #step(): Promise<void> {
    const { run, store, line, peer } = this.#parts
    this.#rest()
    if (!this.#recalled) return this.#recall()
    const { inHand, unheld } = line()
    const next = inHand ?? unheld[0]
    if (!next || next.leaseToken) return
    if (next.status === 'delivering' && next.id === this.#awaited) return
    if (next.doubt) return this.#settle(next, next.doubt)
    if (next.control) return this.#control(next, next.control)
    // Muster's own mail carries on the task that this launch has.
    const { config, vitals } = peer()
    const oneOnly = config.presence === 'ephemeral' && next.sender !== MUSTER
    if (oneOnly && (vitals.prompted || store.hasHandedTo(run.launch)))
      return this.#obstruct(next, 'it takes each message in a fresh session')
    return this.#deliver(next)
  }

  /** Queues again what the launch before this one confirmed, and died before recording. */
  async #recall(): Promise<void> {
    const { run, store, ledger, peer } = this.#parts
    const last = store.lastReceivedBy(run.peer)
    const suspect = last?.doubt && mayBeLost(last, peer(), run.launch) ? last.doubt : null
    const lost = last && suspect && (await this.#trace(last, suspect)) === 'absent'
    if (this.#over) return
    // The one before it may be lost too.
    if (lost && store.entry(last.id).status === 'delivered') ledger.missed(last.id)
    else this.#recalled = true
    this.#again = true
  }

  async #deliver(entry: Entry): Promise<void> {
    const { run, courier, ledger, envelopeOf } = this.#parts
    const { id } = entry
    // Before the attempt, so that no output falls between it and the wait.
    this.#stopListening = run.pane.onOutput(() => this.stir())
    let committed = false
    const committing = (): void => {
      this.#commit(id)
      committed = true
    }
    const handover = await courier
      .deliver({ id, text: envelopeOf(entry) }, committing)
      .catch(
        (error): Handover => ({ type: 'held', reason: messageOf(error), retryMs: AFTER_ERROR_MS }),
      )
    if (this.#over || handover.type === 'sent') return
    if (committed) return ledger.expire(id)
    this.#obstruct(entry, handover.reason)
    if (handover.retryMs) this.#retryIn(handover.retryMs)
  }

  async #control(entry: Entry, control: MailControl): Promise<void> {
    const { run, ledger, mayControl } = this.#parts
    if (!mayControl(entry.sender))
      return ledger.giveUp(entry.id, `${entry.from} may no longer ${control} it`)
    const act = run.session.controls[control]
    if (!act) return ledger.giveUp(entry.id, `its runtime cannot ${control}`)
    const busy = this.#busyWith()
    if (busy) return this.#obstruct(entry, busy)
    const pause = this.#refusedAt + CONTROL_AGAIN_MS - clock.running()
    if (pause > 0) return this.#retryIn(pause)
    this.#commit(entry.id)
    try {
      await act()
      if (!this.#over) ledger.deliver(entry.id)
    } catch (error) {
      if (this.#over) return
      const reason = messageOf(error).replace(/\.$/, '')
      if (!isRefusal(error, 'conflict')) return ledger.giveUp(entry.id, reason, { doubt: null })
      ledger.putBack(entry)
      this.#obstruct(entry, reason)
      this.#refusedAt = clock.running()
    }
  }

  /** Throws if the message was cancelled, held, claimed or overtaken while the courier got ready. */
  #commit(id: string): void {
    const { run, ledger, line, peer } = this.#parts
    if (this.#over) throw new Error('the agent has ended')
    const { inHand, unheld } = line()
    const [entry] = unheld
    if (entry?.id !== id || inHand) throw new Error('something else goes first')
    const { config, conversation } = peer()
    this.#awaited = id
    this.#obstacle = undefined
    this.#unsure = undefined
    ledger.handOver(entry, run.launch, { runtime: config.runtime, conversation, overruled: false })
  }

  async #settle(entry: Entry, doubt: Doubt): Promise<void> {
    const { store, ledger, peer } = this.#parts
    const { id } = entry
    const comparable = doubt.runtime === peer().config.runtime
    const found = comparable ? await this.#trace(entry, doubt) : 'unsure'
    if (this.#over) return
    if (found === 'arrived') return void ledger.deliver(id)
    const now = store.entry(id)
    if (!isOpen(now) || !now.doubt) return
    if (found === 'absent' || now.doubt.overruled) return ledger.missed(id)
    if (this.#unsure?.id !== id)
      this.#unsure = { id, since: clock.running(), waitMs: TRACE_AGAIN_MS.first }
    const unsure = this.#unsure
    if (!comparable || (!this.#busyWith() && clock.running() - unsure.since >= DOUBT_MS)) {
      this.#unsure = undefined
      return ledger.giveUp(id, UNTRACED)
    }
    // A runtime may keep it queued for as long as a turn lasts, and the turn's end is a nudge.
    if (this.#busyWith() && now.status === 'queued') this.#unsure = undefined
    else this.#retryIn(unsure.waitMs)
    unsure.waitMs = Math.min(unsure.waitMs * 2, TRACE_AGAIN_MS.most)
  }

  /** A control leaves no id to look for. Repeating one before any other mail does no harm. */
  async #trace({ id, control }: Entry, { conversation }: Doubt): Promise<Trace> {
    const { courier, peer } = this.#parts
    if (!control) return courier.trace(id, conversation).catch(() => 'unsure')
    const cleared = control === 'clear' && peer().conversation?.id !== conversation?.id
    return cleared ? 'arrived' : 'absent'
  }

  #busyWith(): string | undefined {
    return BUSY[activityOf(this.#parts.peer().status) ?? 'unknown']
  }

  #obstruct({ id }: Entry, reason: string): void {
    if (this.obstacleTo(id) === reason) return
    this.#obstacle = { id, reason }
    this.#parts.obstructed()
  }

  #retryIn(ms: number): void {
    const at = clock.running() + ms
    if (this.#over || (this.#retry && this.#retry.at <= at)) return
    clearTimeout(this.#retry?.timer)
    this.#retry = { at, timer: setTimeout(() => void this.nudge(), ms) }
  }

  #rest(): void {
    clearTimeout(this.#retry?.timer)
    this.#stopListening?.()
    this.#retry = undefined
    this.#stopListening = undefined
  }
}
