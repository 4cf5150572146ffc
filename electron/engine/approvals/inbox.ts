import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import type { OpenAsk, PaneAnswer } from '#adapters/contract'
import type { Approval, Ask, Decision, Outcome, Risk } from '#shared/approval'
import { type AuditQuery, describeOutcome } from '#shared/audit'
import type { Peer } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { Alarm } from '#shared/time/alarm'
import { clock } from '#shared/time/clock'
import type { Fleet } from '../fleet/fleet'
import type { RunId, Runs } from '../lifecycle/runs'
import type { SettingsFile } from '../settings/settings-file'
import type { Disk } from '../store/disk'
import { checkFit, deadlineOf, type Policy, type Ruling, TIMED_OUT } from './policy'
import type { ApprovalStore, Page, StoredApproval } from './store'

/** The runtime's clock and ours start a moment apart, so a request that goes this early has expired. */
const EXPIRY_SLACK_MS = 2000

interface InboxParts {
  store: ApprovalStore
  fleet: Fleet
  runs: Runs
  settings: SettingsFile
  disk: Disk
  risksOf(ask: Ask, peer: Peer): Risk[]
  /** The first that gives a ruling decides. */
  policies: Policy[]
}

/** Requests that wait elsewhere than at one of this engine's agents. Only settled ones are stored here. */
interface Annex {
  pending(): Approval[]
  decide(approval: Approval, ruling: Ruling): Promise<Approval>
}

/** In the place of a launch's id. */
const ANNEX = 'annex'

/**
 * The requests that wait for an answer.
 *
 * The agent is the authority on what is open, and the store on what was decided. A decision is
 * stored before the agent hears it, and is told again for as long as the request stays open.
 */
export class Inbox extends EventEmitter<{ changed: [Approval] }> {
  readonly #parts: InboxParts
  readonly #alarms = new Map<string, Alarm>()
  readonly #annexes: Annex[] = []

  constructor(parts: InboxParts) {
    super()
    this.#parts = parts
    const { runs, settings, disk } = parts
    // On a full disk a peer's latest report stands for the earlier ones, back to the last answer.
    const answers = new Map<string, number>()
    const report = (peer: string): string => `asks ${peer} ${answers.get(peer)}`
    runs.on('event', (run, event) => {
      if (event.type === 'asking')
        disk.eventually(() => this.#reconcile(run, event.open), report(run.peer))
      if (event.type !== 'answered') return
      disk.eventually(() => this.#answeredInPane(run, event))
      answers.set(run.peer, (answers.get(run.peer) ?? 0) + 1)
    })
    runs.on('ended', (peer) => disk.eventually(() => this.#withdraw(peer, []), report(peer)))
    disk.on('room', () => this.review())
    settings.on('changed', () => this.review())
  }

  pending(): Approval[] {
    const own = this.#parts.store.pending().map((approval) => this.#view(approval))
    return [...own, ...this.#annexes.flatMap((annex) => annex.pending())].sort(
      (a, b) => a.askedAt - b.askedAt,
    )
  }

  addAnnex(annex: Annex): void {
    this.#annexes.push(annex)
  }

  /** One of an annex's has come, changed or been settled. To hear of the same end again does nothing. */
  tellOfAnnex(approval: Approval): void {
    const { store, disk } = this.#parts
    const { id, outcome } = approval
    const known = store.byId(id)
    if (
      known &&
      (known.launch !== ANNEX ||
        !outcome ||
        isDeepStrictEqual(known.outcome, JSON.parse(JSON.stringify(outcome))))
    )
      return
    if (outcome)
      disk.eventually(() => store.keepSettled({ ...approval, launch: ANNEX, key: id }, outcome))
    this.emit('changed', approval)
  }

  isOwn(id: string): boolean {
    return (this.#parts.store.byId(id)?.launch ?? ANNEX) !== ANNEX
  }

  latestSettled(count: number): Approval[] {
    return this.#parts.store.latestSettled(count).map((approval) => this.#view(approval))
  }

  get(id: string): Approval {
    return this.#inAnnex(id)?.approval ?? this.#view(this.#stored(id))
  }

  async search(query: AuditQuery): Promise<Page<Approval>> {
    const { approvals, more } = await this.#parts.store.search(query)
    return { approvals: approvals.map((approval) => this.#view(approval)), more }
  }

  async decide(id: string, ruling: Ruling): Promise<Approval> {
    const elsewhere = this.#inAnnex(id)
    if (elsewhere) {
      checkFit(elsewhere.approval, ruling.decision)
      return elsewhere.annex.decide(elsewhere.approval, ruling)
    }
    const { peer, key, ...ask } = this.#waiting(id)
    checkFit(ask, ruling.decision)
    const gate = this.#parts.runs.find(peer)?.session.gate
    if (!gate)
      throw new Refusal('conflict', 'Its peer is out of reach, so it cannot be answered now.')
    await gate.refresh()
    this.#waiting(id)
    await gate.check?.(key, ruling.decision)
    // While reports wait for room, the store does not know whether this one is still open.
    this.#parts.disk.require('No decision is taken until there is room. Answer in the pane.')
    const settled = this.#record(this.#waiting(id), ruling)
    await gate.answer(key, ruling.decision)
    return settled
  }

  /** Puts every waiting request to the policies again, after they or the timeout have changed. */
  review(): void {
    for (const approval of this.#parts.store.pending()) {
      const ruling = this.#rulingOn(approval)
      if (ruling) this.#decideQuietly(approval.id, ruling)
      else this.#show(approval)
    }
  }

  close(): void {
    for (const alarm of this.#alarms.values()) alarm.set(null)
  }

  #inAnnex(id: string): { annex: Annex; approval: Approval } | undefined {
    const [found] = this.#annexes.flatMap((annex) =>
      annex.pending().flatMap((approval) => (approval.id === id ? { annex, approval } : [])),
    )
    return found
  }

  #stored(id: string): StoredApproval {
    const approval = this.#parts.store.byId(id)
    if (approval) return approval
    throw new Refusal('not-found', `There is no request ${id}. List them with: muster approvals`)
  }

  /** The first answer wins, and a later one is told so. */
  #waiting(id: string): StoredApproval {
    const approval = this.#stored(id)
    if (!approval.outcome) return approval
    const fate = describeOutcome(approval.outcome)
    throw new Refusal('conflict', `Too late: that request was already ${fate}.`)
  }

  /** The record is of what took effect, so this also replaces an answer that lost the race. */
  #answeredInPane(run: RunId, { key, decision, always }: PaneAnswer): void {
    const approval = this.#parts.store.byKey(run.launch, key)
    if (!approval) return
    const by = { type: 'owner', surface: 'pane', always } as const
    const at = approval.outcome?.at ?? Date.now()
    this.#settle(approval, { type: 'decided', decision, by, at })
  }

  #reconcile(run: RunId, open: OpenAsk[]): void {
    const { store } = this.#parts
    this.#withdraw(run.peer, open)
    for (const opened of open) {
      const known = store.byKey(run.launch, opened.key)
      const { handling, expiresAt } = opened.ask
      if (!known) this.#admit(this.#add(run, opened))
      else if (known.outcome?.type === 'decided') this.#tell(known, known.outcome.decision)
      else if (known.outcome) continue
      else if (known.handling !== handling || known.expiresAt !== expiresAt)
        this.#admit(store.amend(known, { handling, expiresAt }))
      // An earlier engine stored it, and its clock starts only now that its peer is in reach.
      else if (!this.#alarms.has(known.id)) this.#setAlarm(known)
    }
  }

  #add(run: RunId, { key, askedAt, ask }: OpenAsk): StoredApproval {
    const { store, fleet, risksOf } = this.#parts
    const peer = fleet.view(run.peer)
    const { name: peerName, sessionId } = peer
    return store.add({
      ...ask,
      ...run,
      key,
      askedAt,
      peerName,
      sessionId,
      risks: risksOf(ask, peer),
    })
  }

  /** A request that a policy decides is never shown as waiting. */
  #admit(approval: StoredApproval): void {
    // What has waited for room may be closed by now. It is put to the policies again after that.
    const ruling = this.#parts.disk.full ? null : this.#rulingOn(approval)
    if (ruling) {
      this.#record(approval, ruling)
      this.#tell(approval, ruling.decision)
    } else {
      this.#show(approval)
    }
  }

  #rulingOn(approval: StoredApproval): Ruling | null {
    const { fleet, policies } = this.#parts
    if (!fleet.find(approval.peer)) return null
    try {
      for (const policy of policies) {
        const ruling = policy(this.#view(approval), fleet.view(approval.peer))
        if (ruling) return ruling
      }
    } catch (error) {
      console.error(`Cannot judge ${approval.id}, so it goes to the owner:`, error)
    }
    return null
  }

  #show(approval: StoredApproval): void {
    this.#setAlarm(approval)
    this.emit('changed', this.#view(approval))
  }

  #setAlarm(approval: StoredApproval): void {
    const { id, deadline } = this.#view(approval)
    this.#clearAlarm(id)
    if (!deadline) return
    const alarm = new Alarm(() => this.#endIfDue(approval, deadline.at))
    alarm.set(deadline.at)
    this.#alarms.set(id, alarm)
  }

  #endIfDue(approval: StoredApproval, shownAt: number): void {
    const { id, deadline } = this.#view(approval)
    this.#alarms.delete(id)
    if (deadline?.at !== shownAt) this.#show(approval)
    else if (Date.now() < deadline.at) this.#setAlarm(approval)
    else if (deadline.ending === 'denied') this.#decideQuietly(id, TIMED_OUT)
    else this.#settle(this.#stored(id), { type: 'expired', at: Date.now() })
  }

  #clearAlarm(id: string): void {
    this.#alarms.get(id)?.set(null)
    this.#alarms.delete(id)
  }

  /** Nobody waits for the result, and losing to another answer is no fault. */
  #decideQuietly(id: string, ruling: Ruling): void {
    this.decide(id, ruling).catch((error) => error instanceof Refusal || console.error(error))
  }

  /** Later, because the first report comes before the session exists. */
  #tell({ peer, key }: StoredApproval, decision: Decision): void {
    queueMicrotask(() => {
      this.#parts.runs.find(peer)?.session.gate?.answer(key, decision).catch(console.error)
    })
  }

  #withdraw(peer: string, stillOpen: OpenAsk[]): void {
    const at = Date.now()
    for (const approval of this.#parts.store.pendingOf(peer)) {
      if (stillOpen.some(({ key }) => key === approval.key)) continue
      const expiry = deadlineOf(approval, 0, clock.jumpedSince(approval.askedAt))
      const expired = expiry !== null && at > expiry.at - EXPIRY_SLACK_MS
      this.#settle(approval, { type: expired ? 'expired' : 'withdrawn', at })
    }
  }

  #record(approval: StoredApproval, ruling: Ruling): Approval {
    return this.#settle(approval, { type: 'decided', ...ruling, at: Date.now() })
  }

  #settle(approval: StoredApproval, outcome: Outcome): Approval {
    this.#clearAlarm(approval.id)
    const settled = this.#view(this.#parts.store.settle(approval, outcome))
    this.emit('changed', settled)
    return settled
  }

  #view({ key: _key, launch: _launch, ...approval }: StoredApproval): Approval {
    const { fleet, settings } = this.#parts
    return {
      ...approval,
      peerName: fleet.find(approval.peer)?.config.name ?? approval.peerName,
      deadline: approval.outcome
        ? null
        : deadlineOf(approval, settings.current.denyAfter, clock.jumpedSince(approval.askedAt)),
    }
  }
}
