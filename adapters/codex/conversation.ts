import type { SessionEvent } from '../contract'
import { withoutEnvelope } from '../envelope'
import type { Served } from './launch-notes'
import { LimitWatch } from './limit-watch'
import { DENIAL_ID } from './open-requests'
import type { Item, Notification, OpenedThread, Thread, ThreadStatus, Turn } from './protocol'
import { isBusy, leniencyOf } from './standing'

const planIn = (item: Item): string | null => (item?.type === 'plan' ? item.text : null)

/** A turn that is not among them is older, or was rewound. Ids sort by age. */
function turnsAfter(turn: string | null, turns: Turn[]): Turn[] {
  const index = turns.findIndex(({ id }) => id === turn)
  return index === -1 ? turns.filter(({ id }) => id > (turn ?? '')) : turns.slice(index + 1)
}

/** The thread in the pane: where it stands, and what is said in it. */
export class Conversation {
  status: ThreadStatus
  latestTurn: Turn | null
  /** What the latest turn proposed. */
  plan: string | null = null
  turnEndedAt = -Infinity
  readonly limits: LimitWatch
  readonly #thread: Thread
  readonly #report: (event: SessionEvent) => void
  #reply = ''

  /** Reports what has been said since `reportedTurn`, as while no engine ran. */
  constructor(
    { thread, permissions, turns }: OpenedThread,
    { reportedTurn, setback, timeZone }: Pick<Served, 'reportedTurn' | 'setback' | 'timeZone'>,
    report: (event: SessionEvent) => void,
  ) {
    this.#thread = thread
    this.#report = report
    this.limits = new LimitWatch(setback, timeZone === (process.env.TZ ?? null))
    this.status = thread.status
    this.latestTurn = turns.at(-1) ?? null
    this.#announce(turns.length > 0 || thread.preview !== '')
    report({ type: 'leniency', leniency: leniencyOf(permissions) })
    for (const turn of turnsAfter(reportedTurn, turns)) {
      for (const item of turn.items) {
        this.limits.itemStarted(turn.id, item)
        this.#itemEnded(item)
      }
      this.#turnChanged(turn)
    }
    this.plan = this.latestTurn?.items.map(planIn).findLast(Boolean) ?? null
  }

  get id(): string {
    return this.#thread.id
  }

  get busy(): boolean {
    return isBusy(this)
  }

  hear({ method, params }: Notification): void {
    switch (method) {
      case 'thread/status/changed':
        this.status = params.status
        break
      case 'thread/settings/updated':
        this.#report({ type: 'leniency', leniency: leniencyOf(params.threadSettings) })
        break
      case 'turn/started':
      case 'turn/completed':
        this.#turnChanged(params.turn)
        break
      case 'item/started':
        this.limits.itemStarted(params.turnId, params.item)
        break
      case 'item/completed':
        this.#itemEnded(params.item)
        break
      case 'error':
        if (params.willRetry) this.limits.willRetry(params.turnId, params.error)
        break
      case 'account/rateLimits/updated':
        this.limits.quotasChanged(params.rateLimits)
    }
  }

  #itemEnded(item: Item): void {
    this.plan = planIn(item) ?? this.plan
    if (item?.type === 'agentMessage') this.#reply = item.text
    if (item?.type !== 'userMessage' || item.clientId === DENIAL_ID) return
    this.#announce(true)
    const text = withoutEnvelope(item.content.map((part) => part.text).join('\n'))
    this.#report({ type: 'prompted', text })
    if (item.clientId) this.#report({ type: 'received', message: item.clientId })
  }

  #turnChanged(turn: Turn): void {
    if (turn.id !== this.latestTurn?.id) this.plan = null
    this.latestTurn = turn
    if (turn.status === 'inProgress') return
    this.turnEndedAt = performance.now()
    this.limits.turnEnded(turn)
    if (turn.status === 'completed' && this.#reply) {
      this.#report({ type: 'replied', text: this.#reply })
    }
    this.#reply = ''
  }

  #announce(used: boolean): void {
    const conversation = { id: this.id, used, transcript: this.#thread.path ?? null }
    this.#report({ type: 'conversation', conversation })
  }
}
