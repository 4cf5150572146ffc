import { setTimeout as sleep } from 'node:timers/promises'
import { OWNER } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { say } from '../model'
import type { Act } from './act'
import { folderOf, isPrinter, orderPrinters } from './cast'
import { type Finding, INVARIANTS, soFar } from './checks'
import type { Blow, Member } from './fault'
import { isHeld, type Job, jobFor, WORK_STEPS } from './jobs'
import { Owner } from './owner'
import { PATIENCE_MS, until, within } from './patience'
import type { Plan } from './schedule'

/** What can be under way as a fault lands. */
export const MIDSTS = ['send', 'delivery', 'request', 'decision'] as const
export type Midst = (typeof MIDSTS)[number]

const stalled = (evidence: string): Finding[] => [soFar(INVARIANTS.alive, evidence)]

/** One fault: it brings each agent to the brink of its part, lets go, strikes, heals and checks. */
export class Round {
  what = 'before the strike'
  amid: Midst[] = []
  readonly #act: Act
  readonly #plan: Plan
  readonly #line: Client
  readonly #owner: Owner
  readonly #jobs: Job[]

  constructor(act: Act, plan: Plan, line: Client) {
    this.#act = act
    this.#plan = plan
    this.#line = line
    this.#owner = new Owner(act.rig, line)
    this.#jobs = plan.parts.flatMap((part, index) => {
      const agent = act.agents[index]
      if (!agent) return []
      const others = act.agents.filter((other) => other !== agent)
      const folder = folderOf(act.rig.sandbox, agent)
      return jobFor({ agent, part, folder, others, ledger: act.ledger, random: plan.random })
    })
  }

  async play(): Promise<void> {
    const { inspector, rig } = this.#act
    try {
      const before = await inspector.pids()
      const blow = await this.#strike()
      const victims = blow.victims ?? []
      this.what = blow.what
      for (const { agent, asks } of this.#jobs) {
        if (asks && victims.includes(agent.name)) asks.command.cutOff = true
      }
      this.#sendPlain(this.#plan.random.pick(this.#act.agents))
      await this.#untilOthersProgress(victims)
      await within(PATIENCE_MS, blow.heal())

      await inspector.untilPeersAreBack(before, victims)
      await this.#finishJobs(victims)
      await inspector.untilSettled()
      await inspector.untilScreensAgree(orderPrinters(rig.sandbox, 'rest', this.#plan.number))
      await inspector.untilTidy()
      await inspector.untilPeersAreBack(before, victims)
    } finally {
      this.#owner.dismiss()
    }
  }

  async #strike(): Promise<Blow> {
    const { rig } = this.#act
    const { fault, delayMs, number, random } = this.#plan
    orderPrinters(rig.sandbox, 'print', number)
    await this.#line.call('fleet.subscribe', {})
    const waiting = await this.#reachBrink()
    rig.survey()

    const cue = this.#cue()
    rig.sandbox.model.release()
    for (const { part, letter, text } of this.#jobs) {
      if (part === 'delivery') this.#owner.send(letter, text)
    }
    await within(PATIENCE_MS, cue)
    for (const [{ command, verdict }, id] of waiting) this.#owner.decide(command, id, verdict)
    this.#sendPlain(random.pick(this.#act.agents))
    if (delayMs > 0) await sleep(delayMs)
    this.amid = this.#midst()
    return within(PATIENCE_MS, fault.strike(rig, random.fork('fault')))
  }

  /** Gives the requests that wait to be decided as the fault lands, with their ids. */
  async #reachBrink(): Promise<Map<NonNullable<Job['asks']>, string>> {
    const { rig, inspector } = this.#act
    const { model } = rig.sandbox
    for (const { part, letter, text } of this.#jobs) {
      if (part !== 'delivery') this.#owner.send(letter, text)
    }
    const held = this.#jobs.filter(isHeld).length
    await until(() => (model.held === held ? [] : stalled(`${model.held} of ${held} turns began`)))
    const waiting = new Map<NonNullable<Job['asks']>, string>()
    for (const { part, asks } of this.#jobs) {
      if (part === 'decision' && asks) waiting.set(asks, await inspector.untilAsked(asks.command))
    }
    return waiting
  }

  #cue(): Promise<void> {
    const { cue } = this.#plan
    const agent = this.#jobs.find(({ part }) => part === cue)?.agent
    if (!agent) return Promise.resolve()
    return new Promise((resolve) => {
      this.#line.on('approval.changed', ({ peer }) => peer === agent.id && resolve())
      this.#line.on('message.changed', ({ sender, recipient, status }) => {
        const handed = sender === OWNER && recipient === agent.id && status === 'delivering'
        if (cue === 'delivery' ? handed : sender === agent.id) resolve()
      })
    })
  }

  #midst(): Midst[] {
    const { ledger, inspector } = this.#act
    inspector.listen()
    const open = (part: Job['part']): Job | undefined => this.#jobs.find((job) => job.part === part)
    const delivery = open('delivery')?.letter
    const decided = open('decision')?.asks?.command
    const under: Record<Midst, boolean> = {
      send: ledger.letters.some((letter) => this.#owner.unanswered.has(letter)),
      delivery: Boolean(delivery?.acknowledged && ledger.heard(delivery.token) === 0),
      request: Boolean(open('request')),
      decision: Boolean(decided && inspector.runs(decided) + ledger.heard(decided.reason) === 0),
    }
    return MIDSTS.filter((midst) => under[midst])
  }

  /** While the fault is in force, so nothing here may need the engine or the window. */
  async #untilOthersProgress(victims: string[]): Promise<void> {
    const { rig, ledger, inspector } = this.#act
    const spared = ({ name }: Member): boolean => !victims.includes(name)
    const shows = async (peer: Member, text: string): Promise<boolean> =>
      (await rig.capture(peer)).some((row) => row.includes(text))
    const obeyed = orderPrinters(rig.sandbox, 'burst', this.#plan.number)
    for (const peer of rig.peers.filter(isPrinter).filter(spared)) {
      await until(async () =>
        (await shows(peer, obeyed)) ? [] : stalled(`${peer.name} cannot print during the fault`),
      )
    }
    for (const { agent, part, letter, asks } of this.#jobs.filter((job) => spared(job.agent))) {
      await until(async () => {
        inspector.listen()
        rig.sandbox.model.release()
        if (part === 'work' && ledger.steps(letter.token) < WORK_STEPS)
          return stalled(`${agent.name} does not go on with its turn during the fault`)
        if (part === 'request' && asks && !(await shows(agent, asks.command.token)))
          return stalled(`${agent.name} does not draw its request during the fault`)
        return []
      })
    }
  }

  async #finishJobs(victims: string[]): Promise<void> {
    const { rig, inspector, agents } = this.#act
    for (const { part, asks } of this.#jobs) {
      if (part !== 'request' || !asks || asks.command.cutOff) continue
      const id = await inspector.untilAsked(asks.command)
      await inspector.untilCardShows(asks.command)
      this.#owner.decide(asks.command, id, asks.verdict)
    }
    // Only a new turn shows the model what a conversation that was cut off still holds.
    for (const agent of agents) if (victims.includes(agent.name)) this.#sendPlain(agent)
    await until(() => {
      rig.sandbox.model.release()
      return [...this.#owner.unanswered].map(([{ token }, why]) =>
        soFar(INVARIANTS.once, `the call for ${token} gets no answer: ${why}`),
      )
    })
  }

  #sendPlain({ name }: Member): void {
    this.#owner.send(this.#act.ledger.letter(name), say('Got it.'))
  }
}
