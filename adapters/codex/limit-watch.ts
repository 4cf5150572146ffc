import { z } from 'zod'
import { Limit } from '#shared/limit'
import type { LimitReport } from '../contract'
import { limitOf } from './limits'
import { DENIAL_ID } from './open-requests'
import type { Item, Quota, Turn, TurnError } from './protocol'

/** A limit, and where in the conversation it struck. Codex tells a later client of no retry. */
export const Setback = z.object({
  limit: Limit,
  retrying: z.boolean(),
  unbegun: z.string().nullable(),
  turn: z.string(),
  /** How many things the model had said or done in that turn. */
  steps: z.number(),
})
export type Setback = z.infer<typeof Setback>

interface Progress {
  id: string
  /** The client id of its first prompt: null for one from the pane, undefined before there is one. */
  opener?: string | null
  steps: number
  quotas: Quota[]
}

/** Tells from a conversation's turns what holds its model up. They may be replayed. */
export class LimitWatch {
  #setback: Setback | null
  #turn: Progress = { id: '', steps: 0, quotas: [] }
  readonly #sameZone: boolean

  constructor(setback: Setback | null, sameZone: boolean) {
    this.#setback = setback
    this.#sameZone = sameZone
  }

  get setback(): Setback | null {
    return this.#setback
  }

  get report(): LimitReport {
    if (!this.#setback) return { type: 'limit', limit: null }
    const { limit, retrying, unbegun } = this.#setback
    return { type: 'limit', limit, retrying, unbegun }
  }

  itemStarted(turnId: string, item: Item): void {
    const turn = this.#enter(turnId)
    if (item?.type === 'userMessage') {
      if (turn.opener === undefined) turn.opener = item.clientId ?? null
    } else if (isTheModels(item)) {
      turn.steps++
      const replayed = this.#setback?.turn === turnId && turn.steps <= this.#setback.steps
      if (!replayed) this.#setback = null
    }
  }

  quotasChanged(quotas: Quota[]): void {
    this.#turn.quotas = quotas
  }

  willRetry(turnId: string, error: TurnError): void {
    this.#setback = this.#struck(this.#enter(turnId), error, Date.now(), true) ?? this.#setback
  }

  turnEnded({ id, status, error, completedAt }: Turn): void {
    const turn = this.#enter(id)
    if (status === 'failed' && error) {
      this.#setback = this.#struck(
        turn,
        error,
        completedAt ? completedAt * 1000 : Date.now(),
        false,
      )
    } else if (status === 'completed' && turn.opener !== undefined) {
      this.#setback = null
    } else {
      this.#setback &&= { ...this.#setback, retrying: false }
    }
  }

  #enter(id: string): Progress {
    if (id !== this.#turn.id) this.#turn = { id, steps: 0, quotas: [] }
    return this.#turn
  }

  #struck(turn: Progress, error: TurnError, at: number, retrying: boolean): Setback | null {
    const { id, opener = null, steps, quotas } = turn
    const limit = limitOf(error, { at, quotas, sameZone: this.#sameZone })
    const unbegun = steps === 0 && opener !== DENIAL_ID ? opener : null
    return limit && { limit, retrying, unbegun, turn: id, steps }
  }
}

/** Any kind that Muster does not know, such as reasoning or a search, is. */
function isTheModels(item: Item): boolean {
  if (item?.type === 'commandExecution') return item.source !== 'userShell'
  return item?.type !== 'hookPrompt' && item?.type !== 'contextCompaction'
}
