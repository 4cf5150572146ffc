import type { Decision } from '#shared/approval'
import { denial } from '../ask-wording'
import type { OpenAsk, PaneAnswer } from '../contract'
import { type Card, type Surroundings, toCard } from './asks'
import type { Channel } from './channel'
import { type Item, type RequestId, type ServerRequest, textInput, type WorkItem } from './protocol'

/** The client id of a denial's reason, which is no prompt. */
export const DENIAL_ID = 'denial'

/** How long a card outlasts an answer in the pane. A command that runs silently tells only later. */
export const VERDICT_WAIT_MS = 1500

/** A call of a tool that the TUI provides. Nobody is asked anything. */
const FOR_THE_TUI = 'item/tool/call'

const MCP_REFUSAL = /^user (rejected|cancelled) MCP tool call/

type Verdict = 'allow' | 'deny'

interface OpenRequest {
  key: string
  request: ServerRequest
  askedAt: number
  card: Card | null
  /** What Muster has answered. The server takes the first answer, and does not say whose it was. */
  ours: Decision['verdict'] | null
}

/**
 * What the app-server waits for. Its request ids last as long as it does, so they are the keys.
 *
 * A request that is resolved while its turn goes on has been answered, and what becomes of its item
 * tells how. One that is cut short by an interrupt is resolved only after its turn has ended.
 */
export class OpenRequests {
  readonly #open = new Map<string, OpenRequest>()
  readonly #items = new Map<string, WorkItem>()
  /** Answered requests, by the item that is yet to show the verdict. */
  readonly #awaited = new Map<string, OpenRequest>()
  /** Those of them that keep their card for now. */
  readonly #lingering = new Map<OpenRequest, NodeJS.Timeout>()
  readonly #report: (answer: PaneAnswer) => void
  readonly #changed: () => void

  constructor(report: (answer: PaneAnswer) => void, changed: () => void) {
    this.#report = report
    this.#changed = changed
  }

  get count(): number {
    return this.#open.size
  }

  /** Some card is of a request that has been answered. */
  get unsettled(): boolean {
    return this.#lingering.size > 0
  }

  cards(): OpenAsk[] {
    return [...this.#lingering.keys(), ...this.#open.values()].flatMap(({ key, askedAt, card }) =>
      card ? { key, askedAt, ask: card.ask } : [],
    )
  }

  itemStarted(item: Item): void {
    if (item && 'status' in item && item.status === 'inProgress') this.#items.set(item.id, item)
  }

  running(item: string): void {
    this.#conclude(item, 'allow')
  }

  itemEnded(item: Item): void {
    if (!item || !('status' in item)) return
    this.#items.delete(item.id)
    this.#conclude(item.id, verdictOf(item))
  }

  /** Every `thread/resume` replays what is open, so a request may come more than once. */
  add(request: ServerRequest, around: Omit<Surroundings, 'items'>): void {
    const key = String(request.id)
    if (request.method === FOR_THE_TUI || this.#open.get(key)?.card) return
    const card = toCard(request, { ...around, items: [...this.#items.values()] })
    // An item that asks again can end by that later answer.
    if (card?.item) this.#conclude(card.item, null)
    const askedAt = request.params.startedAtMs ?? Date.now()
    this.#open.set(key, { key, request, askedAt, card, ours: null })
  }

  resolved(id: RequestId): void {
    const open = this.#open.get(String(id))
    this.#open.delete(String(id))
    const item = open?.card?.item
    if (!open || !item || !this.#items.has(item)) return
    this.#awaited.set(item, open)
    if (open.ours) return
    const timer = setTimeout(() => {
      this.#lingering.delete(open)
      this.#changed()
    }, VERDICT_WAIT_MS)
    this.#lingering.set(open, timer)
  }

  turnEnded(turn: string): void {
    for (const { key, request, card } of [...this.#open.values(), ...this.#awaited.values()]) {
      if (request.params.turnId !== turn) continue
      this.#open.delete(key)
      // Only a command outlives its turn.
      if (!card?.item || card.ask.kind === 'command') continue
      this.#items.delete(card.item)
      this.#conclude(card.item, null)
    }
  }

  clear(): void {
    this.#open.clear()
    for (const item of this.#awaited.keys()) this.#conclude(item, null)
  }

  check(key: string, decision: Decision): void {
    this.#open.get(key)?.card?.result(decision)
  }

  async answer(
    channel: Pick<Channel, 'call' | 'respond'>,
    key: string,
    decision: Decision,
  ): Promise<void> {
    const open = this.#open.get(key)
    if (!open?.card || open.ours) return
    const result = open.card.result(decision)
    open.ours = decision.verdict
    const { id, params } = open.request
    const reason = decision.verdict === 'deny' && decision.reason?.trim()
    try {
      if (reason && params.turnId && !open.card.carriesReason) {
        // A decline has no reason. Steered in first, it reaches the model along with the decline.
        await channel.call('turn/steer', {
          threadId: params.threadId,
          expectedTurnId: params.turnId,
          clientUserMessageId: DENIAL_ID,
          input: textInput(denial(decision)),
        })
      }
    } finally {
      channel.respond(id, result)
    }
  }

  /** A verdict that is not ours is the pane's. */
  #conclude(item: string, verdict: Verdict | null): void {
    const open = this.#awaited.get(item)
    if (!open) return
    this.#awaited.delete(item)
    clearTimeout(this.#lingering.get(open))
    this.#lingering.delete(open)
    if (verdict && verdict !== open.ours) {
      this.#report({ type: 'answered', key: open.key, decision: { verdict } })
    }
  }
}

function verdictOf(item: WorkItem): Verdict | null {
  if (item.type === 'mcpToolCall' && item.error) {
    // Any other error may have come before the call or out of it.
    return MCP_REFUSAL.test(item.error.message) ? 'deny' : null
  }
  if (item.status === 'declined') return 'deny'
  return item.status === 'completed' || item.status === 'failed' ? 'allow' : null
}
