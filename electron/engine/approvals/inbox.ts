import { EventEmitter } from 'node:events'
import type { OpenAsk } from '#adapters/contract'
import type { Approval, Decision, Outcome } from '#shared/approval'
import { Refusal } from '#shared/refusal'
import type { Fleet } from '../fleet/fleet'
import type { RunId, Runs } from '../lifecycle/runs'
import type { ApprovalStore, StoredApproval } from './store'

/**
 * The requests that wait for the owner.
 *
 * The agent is the authority on what is open, and the store on what was decided. A decision is
 * stored before the agent hears it, and is told again for as long as the request stays open.
 */
export class Inbox extends EventEmitter<{ changed: [Approval] }> {
  readonly #store: ApprovalStore
  readonly #fleet: Fleet
  readonly #runs: Runs

  constructor(store: ApprovalStore, fleet: Fleet, runs: Runs) {
    super()
    this.#store = store
    this.#fleet = fleet
    this.#runs = runs
    runs.on('event', (run, event) => event.type === 'asking' && this.#reconcile(run, event.open))
    runs.on('ended', (peer) => this.#withdraw(peer, []))
  }

  pending(): Approval[] {
    return this.#store.pending().map((approval) => this.#view(approval))
  }

  latestSettled(count: number): Approval[] {
    return this.#store.latestSettled(count).map((approval) => this.#view(approval))
  }

  async decide(id: string, decision: Decision): Promise<Approval> {
    const gate = this.#runs.find(this.#waiting(id).peer)?.session.gate
    if (!gate)
      throw new Refusal('conflict', 'Its peer is out of reach, so it cannot be answered now.')
    await gate.refresh()
    const approval = this.#waiting(id)
    checkAnswers(approval, decision)
    const settled = this.#settle(approval, { type: 'decided', decision, at: Date.now() })
    await gate.answer(approval.key, decision)
    return settled
  }

  /** The first answer wins, and a later one is told so. */
  #waiting(id: string): StoredApproval {
    const approval = this.#store.byId(id)
    if (!approval)
      throw new Refusal('not-found', `There is no request ${id}. List them with: muster approvals`)
    const { outcome } = approval
    if (!outcome) return approval
    const fate =
      outcome.type === 'withdrawn'
        ? 'answered in the pane, or its turn ended'
        : `already ${outcome.decision.verdict === 'allow' ? 'allowed' : 'denied'}`
    throw new Refusal('conflict', `Too late: that request was ${fate}.`)
  }

  #reconcile(run: RunId, open: OpenAsk[]): void {
    this.#withdraw(run.peer, open)
    for (const ask of open) {
      const known = this.#store.byKey(run.launch, ask.key)
      if (!known) {
        this.emit(
          'changed',
          this.#view(this.#store.add(run, this.#fleet.get(run.peer).config.name, ask)),
        )
      } else if (known.outcome?.type === 'decided') {
        const { decision } = known.outcome
        // Later, because the first report comes before the session exists.
        queueMicrotask(() => {
          this.#runs.find(run.peer)?.session.gate?.answer(ask.key, decision).catch(console.error)
        })
      }
    }
  }

  #withdraw(peer: string, stillOpen: OpenAsk[]): void {
    for (const approval of this.#store.pendingOf(peer)) {
      if (stillOpen.some(({ key }) => key === approval.key)) continue
      this.#settle(approval, { type: 'withdrawn', at: Date.now() })
    }
  }

  #settle(approval: StoredApproval, outcome: Outcome): Approval {
    const settled = this.#view(this.#store.settle(approval, outcome))
    this.emit('changed', settled)
    return settled
  }

  #view({ key: _key, launch: _launch, ...approval }: StoredApproval): Approval {
    return {
      ...approval,
      peerName: this.#fleet.find(approval.peer)?.config.name ?? approval.peerName,
    }
  }
}

function checkAnswers({ questions }: Approval, decision: Decision): void {
  if (decision.verdict === 'deny') return
  const answers = decision.answers ?? []
  if (answers.length === questions.length && answers.every((answer) => answer.trim())) return
  throw new Refusal(
    'invalid',
    questions.length === 0
      ? 'This request is not a question, so it takes no answer.'
      : `This request asks ${questions.length} question(s). Give one answer for each (--answer), or deny it.`,
  )
}
