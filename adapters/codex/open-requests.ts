import type { Decision } from '#shared/approval'
import { denial } from '../ask-wording'
import type { OpenAsk } from '../contract'
import { type Surroundings, toAsk, toResult } from './asks'
import type { Channel } from './channel'
import {
  type FileChange,
  type Item,
  type RequestId,
  type ServerRequest,
  textInput,
} from './protocol'

/** The client id of a denial's reason, which is no prompt. */
export const DENIAL_ID = 'denial'

interface OpenRequest {
  request: ServerRequest
  card: OpenAsk | null
  answered: boolean
}

/** What the app-server waits for. Its request ids last as long as it does, so they are the keys. */
export class OpenRequests {
  readonly #open = new Map<string, OpenRequest>()
  readonly #changes = new Map<string, FileChange[]>()

  get count(): number {
    return this.#open.size
  }

  cards(): OpenAsk[] {
    return [...this.#open.values()].flatMap(({ card }) => card ?? [])
  }

  itemStarted(item: Item): void {
    if (item?.type === 'fileChange') this.#changes.set(item.id, item.changes)
  }

  itemEnded(item: Item): void {
    if (item?.type === 'fileChange') this.#changes.delete(item.id)
  }

  /** Every `thread/resume` replays what is open, so a request may come more than once. */
  add(request: ServerRequest, around: Omit<Surroundings, 'changesOf'>): void {
    const key = String(request.id)
    if (this.#open.get(key)?.card) return
    const ask = toAsk(request, { ...around, changesOf: (item) => this.#changes.get(item) })
    const card = ask && { key, ask, askedAt: request.params.startedAtMs ?? Date.now() }
    this.#open.set(key, { request, card, answered: false })
  }

  resolved(id: RequestId): void {
    this.#open.delete(String(id))
  }

  turnEnded(turn: string): void {
    for (const [key, { request }] of this.#open) {
      if (request.params.turnId === turn) this.#open.delete(key)
    }
  }

  clear(): void {
    this.#open.clear()
  }

  async answer(channel: Channel, key: string, decision: Decision): Promise<void> {
    const open = this.#open.get(key)
    if (!open?.card || open.answered) return
    open.answered = true
    const { id, params } = open.request
    try {
      if (decision.verdict === 'deny' && decision.reason?.trim()) {
        // A decline has no reason. Steered in first, it reaches the model along with the decline.
        await channel.call('turn/steer', {
          threadId: params.threadId,
          expectedTurnId: params.turnId,
          clientUserMessageId: DENIAL_ID,
          input: textInput(denial(decision)),
        })
      }
    } finally {
      channel.respond(id, toResult(open.request, decision))
    }
  }
}
