import { isDeepStrictEqual } from 'node:util'
import { describeLimit, describeReset, type Limit } from '#shared/limit'
import { MUSTER } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import { Alarm } from '#shared/time/alarm'
import { holdFor, nextStep, type Step, stallAfter } from './decide'
import { Failover, type LimitParts } from './failover'
import type { Stall } from './setback'

const GO_ON = 'The limit that stopped you has been reset. Go on where you left off.'

const neverBegun = (limit: Limit): string =>
  `its session ended before the model had answered (${describeLimit(limit).replace(/\.$/, '')})`

/**
 * Keeps what limits each peer, holds its mail meanwhile, and gets it going again. Every step
 * follows from the peer's record alone, so the next engine takes up whatever this one began.
 */
export class Limits {
  readonly #parts: LimitParts
  readonly #failover: Failover
  readonly #alarms = new Map<string, Alarm>()
  readonly #busy = new Set<string>()
  #running = false

  constructor(parts: LimitParts) {
    this.#parts = parts
    this.#failover = new Failover(parts)
    const { fleet, runs, post } = parts
    runs.on('event', ({ peer, launch }, event) => {
      const before = fleet.get(peer).setback.stall
      const stall = stallAfter(before, launch, event)
      if (isDeepStrictEqual(stall, before)) return
      if (stall && stall.limit.cause !== before?.limit.cause) this.#announce(peer, stall.limit)
      this.#keep(peer, stall)
    })
    fleet.on('changed', (peer) => queueMicrotask(() => void this.#review(peer)))
    post.addHold((message) => {
      const record = fleet.find(message.recipient)
      if (!record) return null
      const mayFailOver = this.#failover.isWanted(record.id)
      return holdFor({ ...record, mayFailOver }, message, Date.now())
    })
  }

  /** Call once running peers are found again. */
  begin(): void {
    this.#running = true
    for (const { id } of this.#parts.fleet.all()) void this.#review(id)
  }

  close(): void {
    this.#running = false
    for (const alarm of this.#alarms.values()) alarm.set(null)
  }

  async #review(peer: string): Promise<void> {
    const step = this.#busy.has(peer) ? null : this.#stepFor(peer)
    if (!step) return
    const { fleet, notices } = this.#parts
    const record = fleet.get(peer)
    this.#busy.add(peer)
    await this.#take(peer, step).catch((error: unknown) => {
      if (this.#running && fleet.find(peer))
        notices.add(`${record.config.name}: ${messageOf(error)}`, peer)
    })
    this.#busy.delete(peer)
    if (fleet.find(peer) !== record) await this.#review(peer)
  }

  /** Sets an alarm where the step is to wait. */
  #stepFor(peer: string): Exclude<Step, { type: 'wait' }> | null {
    const { fleet, post } = this.#parts
    this.#alarms.get(peer)?.set(null)
    this.#alarms.delete(peer)
    const record = this.#running && fleet.find(peer)
    if (!record || !(record.setback.stall || record.setback.failedOver)) return null
    const step = nextStep(
      {
        ...record,
        launch: record.launch?.id ?? null,
        mayFailOver: this.#failover.isWanted(peer),
        hasMail: post.waiting(peer).length > 0,
        ephemeral: record.config.presence === 'ephemeral',
      },
      Date.now(),
    )
    if (step?.type !== 'wait') return step
    const alarm = new Alarm(() => void this.#review(peer))
    alarm.set(step.until)
    this.#alarms.set(peer, alarm)
    return null
  }

  async #take(peer: string, step: Exclude<Step, { type: 'wait' }>): Promise<void> {
    switch (step.type) {
      case 'forget':
        return this.#keep(peer, null)
      case 'write-off':
        this.#parts.post.writeOff(step.message, neverBegun(step.stall.limit))
        return this.#keep(peer, { ...step.stall, unbegun: null })
      case 'release':
        return this.#release(peer, step.stall, step.prompt)
      case 'fail-over':
        return this.#failover.leave(peer, step.stall)
      case 'hand-over':
        return this.#failover.handOver(peer, step.failedOver)
      case 'go-back':
        return this.#failover.goBack(peer, step.failedOver, step.taken)
    }
  }

  async #release(peer: string, stall: Stall, prompt: boolean): Promise<void> {
    const { fleet, post, lifecycle } = this.#parts
    const { config, status } = fleet.get(peer)
    // Mail would wake it into a fresh session, which has nothing to go on with.
    if (config.presence === 'ephemeral' && status.state === 'asleep')
      await lifecycle.relaunch(peer, () => {})
    const key = `reset ${peer} ${stall.limit.resetsAt}`
    if (prompt) await post.send(MUSTER, { to: [peer], body: GO_ON, key })
    if (fleet.get(peer).setback.stall === stall) this.#keep(peer, { ...stall, released: true })
  }

  #keep(peer: string, stall: Stall | null): void {
    const { fleet } = this.#parts
    fleet.update(peer, { setback: { ...fleet.get(peer).setback, stall } })
  }

  #announce(peer: string, limit: Limit): void {
    const { fleet, notices } = this.#parts
    const reset = limit.resetsAt ? ` It goes on ${describeReset(limit.resetsAt, Date.now())}.` : ''
    const cause = describeLimit(limit).replace(/\.$/, '')
    notices.add(`${fleet.get(peer).config.name} is limited. ${cause}.${reset}`, peer)
  }
}
