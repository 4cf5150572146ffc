import type { SessionEvent } from '../contract'
import { withoutEnvelope } from '../envelope'
import { DENIAL_ID } from './open-requests'
import type { Item, OpenedThread, Thread, ThreadStatus, Turn } from './protocol'
import { leniencyOf } from './standing'

const planIn = (item: Item): string | null => (item?.type === 'plan' ? item.text : null)

/** The thread in the pane: where it stands, and what is said in it. */
export class Conversation {
  status: ThreadStatus
  latestTurn: Turn | null
  /** What the latest turn proposed. */
  plan: string | null = null
  readonly #thread: Thread
  readonly #report: (event: SessionEvent) => void
  #reply = ''

  /** Reports what has been said since `reportedTurn`, as while no engine ran. */
  constructor(
    { thread, permissions, turns }: OpenedThread,
    reportedTurn: string | null,
    report: (event: SessionEvent) => void,
  ) {
    this.#thread = thread
    this.#report = report
    this.status = thread.status
    this.latestTurn = turns.at(-1) ?? null
    this.#announce(turns.length > 0 || thread.preview !== '')
    report({ type: 'leniency', leniency: leniencyOf(permissions) })
    for (const turn of turns.slice(turns.findIndex(({ id }) => id === reportedTurn) + 1)) {
      for (const item of turn.items) this.itemEnded(item)
      this.turnChanged(turn)
    }
    this.plan = this.latestTurn?.items.map(planIn).findLast(Boolean) ?? null
  }

  get id(): string {
    return this.#thread.id
  }

  get busy(): boolean {
    return this.status.type === 'active'
  }

  itemEnded(item: Item): void {
    this.plan = planIn(item) ?? this.plan
    if (item?.type === 'agentMessage') this.#reply = item.text
    if (item?.type !== 'userMessage' || item.clientId === DENIAL_ID) return
    this.#announce(true)
    const text = withoutEnvelope(item.content.map((part) => part.text).join('\n'))
    this.#report({ type: 'prompted', text })
    if (item.clientId) this.#report({ type: 'received', message: item.clientId })
  }

  turnChanged(turn: Turn): void {
    if (turn.id !== this.latestTurn?.id) this.plan = null
    this.latestTurn = turn
    if (turn.status === 'inProgress') return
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
