import { join } from 'node:path'
import { z } from 'zod'
import { Limit } from '#shared/limit'
import { clock } from '#shared/time/clock'
import type { SessionContext } from '../contract'
import { sizeOf } from '../files'
import { Kept } from './kept'
import { limitIn, readSpinner, rowsSince, showsWork } from './limits'
import { type AssistantRow, isFromModel } from './records'
import type { StopFailure } from './spool'

/** A pane that streams costs one look in this time. */
const LOOK_MS = 1000
/** Claude writes an error to its transcript a moment after it has run the hook. */
const FLUSH_MS = 3000
/** A file's time comes from a coarser clock than Claude's. */
const CLOCK_SLACK_MS = 20

const Standing = z.object({
  limit: Limit,
  retrying: z.boolean(),
  unbegun: z.string().nullable(),
  /** When it was met. Whatever the model says after that ends it. */
  at: z.number(),
})
type Standing = z.infer<typeof Standing>

export interface Turn {
  readonly betweenTurns: boolean
  readonly transcript: string | null
  /** The latest prompt, with the id of the message that it was. */
  readonly prompt: { at: number; message: string | null }
}

/** Knows what holds the model up, from the error that ends a turn or the retries before it. */
export class LimitWatch {
  readonly #context: SessionContext
  readonly #turn: Turn
  readonly #changed: () => void
  readonly #standing: Kept<Standing>
  readonly #stopListening: () => void
  #timer: NodeJS.Timeout | undefined
  #readSize = 0
  /** The engine may know of a limit from an earlier launch, until it is told that there is none. */
  #saidNone = false
  #closed = false

  constructor(context: SessionContext, turn: Turn, changed: () => void) {
    this.#context = context
    this.#turn = turn
    this.#changed = changed
    this.#standing = new Kept(join(context.dir, 'limit.json'), Standing)
    this.#stopListening = context.pane.onOutput(() => this.#lookSoon())
  }

  get limit(): Limit | null {
    return this.#standing.value?.limit ?? null
  }

  /** For an engine that has just begun. */
  repeat(): void {
    if (this.#standing.value) this.#report(this.#standing.value)
  }

  lift(): void {
    if (this.#standing.value || !this.#saidNone)
      this.#context.report({ type: 'limit', limit: null })
    this.#saidNone = true
    this.#standing.set(null)
  }

  /** False if the transcript has yet to tell the rest. */
  failed(failure: StopFailure, at: number): boolean {
    const rows = rowsSince(failure.transcript_path, this.#turn.prompt.at).filter(
      ({ timestamp }) => clock.compare(timestamp, at + CLOCK_SLACK_MS) <= 0,
    )
    const error = rows.findLast(
      (row): row is AssistantRow => row.type === 'assistant' && row.isApiErrorMessage === true,
    )
    if (!error && clock.since(at) < FLUSH_MS) return false
    const limit = limitIn(failure, error)
    const unbegun = error && !rows.some(showsWork) ? this.#turn.prompt.message : null
    if (limit) this.#meet({ limit, retrying: false, unbegun, at })
    else this.lift()
    return true
  }

  /** The turn is over, even if no hook has said so. */
  rest(): void {
    const standing = this.#standing.value
    if (standing?.retrying) this.#meet({ ...standing, retrying: false })
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    this.#stopListening()
  }

  #lookSoon(): void {
    if (this.#timer || this.#turn.betweenTurns) return
    this.#timer = setTimeout(() => {
      this.#timer = undefined
      // A look fails while the pane's client is being replaced. The spinner will bring another.
      this.#look().catch(() => {})
    }, LOOK_MS)
  }

  async #look(): Promise<void> {
    if (this.#turn.betweenTurns) return
    const spinner = readSpinner(await this.#context.pane.screen())
    const { betweenTurns, transcript, prompt } = this.#turn
    if (this.#closed || betweenTurns || !transcript) return
    const before = this.#standing.value
    if (spinner === 'streaming' || (before && this.#answeredSince(before.at, transcript))) {
      this.lift()
    } else if (spinner && !(before?.retrying && before.limit.cause === spinner.cause)) {
      const begun = rowsSince(transcript, prompt.at).some(showsWork)
      const unbegun = begun ? null : prompt.message
      this.#meet({ limit: spinner, retrying: true, unbegun, at: Date.now() })
    }
    if (this.#standing.value !== before) this.#changed()
  }

  #answeredSince(at: number, transcript: string): boolean {
    const size = sizeOf(transcript)
    const grown = size !== this.#readSize
    this.#readSize = size
    return grown && rowsSince(transcript, at).some(isFromModel)
  }

  #meet(next: Standing): void {
    const before = this.#standing.value
    // Claude words one limit differently while it retries and when it gives up.
    const same = before?.limit.cause === next.limit.cause
    const limit = same && before.limit.resetsAt === next.limit.resetsAt ? before.limit : next.limit
    const standing = { ...next, limit }
    this.#report(standing)
    this.#standing.set(standing)
  }

  #report({ limit, retrying, unbegun }: Standing): void {
    this.#context.report({ type: 'limit', limit, retrying, unbegun })
  }
}
