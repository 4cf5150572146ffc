import type { Approval, Ask, Risk } from '#shared/approval'
import type { Peer } from '#shared/peer'
import { describeRule, type Rule, type RuleDraft, type RuleProposal } from '#shared/rule'
import type { Ruling } from '../approvals/policy'
import { loginEnvironment } from '../environment/login'
import type { Fleet } from '../fleet/fleet'
import type { Home } from '../home'
import { inScope, type Judgement, judge, propose } from './judge'
import { type Reading, readRequest } from './reading'
import { risksOf } from './risks'
import { type Territory, territoryOf } from './territory'

/** Applies rules to the requests of this fleet, on this machine. */
export class Referee {
  readonly #ready: Promise<void>
  readonly #home: Home
  readonly #fleet: Fleet
  #login: NodeJS.ProcessEnv | null = null

  constructor(home: Home, fleet: Fleet) {
    this.#home = home
    this.#fleet = fleet
    this.#ready = loginEnvironment().then(({ env }) => {
      this.#login = env
    })
  }

  /**
   * It allows nothing until the login shell has answered, which may have moved an agent's settings.
   * Returns a function that removes the listener.
   */
  whenReady(listener: () => void): () => void {
    let wanted = true
    void this.#ready.then(() => wanted && listener())
    return () => {
      wanted = false
    }
  }

  risksOf(ask: Ask, peer: Peer): Risk[] {
    return risksOf(ask, this.#territory(peer))
  }

  judge<R extends RuleDraft>(rules: R[], approval: Approval): Judgement<R> | null {
    const relevant = rules.filter(({ scope }) => inScope(scope, approval))
    return relevant.length > 0 ? judge(relevant, this.#read(approval)) : null
  }

  ruling(rules: Rule[], approval: Approval): Ruling | null {
    const judgement = this.judge(rules, approval)
    if (!judgement) return null
    const cited = judgement.rules.map((rule) => ({ id: rule.id, wording: describeRule(rule) }))
    const by = { type: 'rule', rules: cited } as const
    if (judgement.effect === 'allow') return this.#login && { decision: { verdict: 'allow' }, by }
    const wordings = cited.map(({ wording }) => wording).join('; ')
    const reason = `A standing rule forbids it (${wordings}). Do not try it another way.`
    return { decision: { verdict: 'deny', reason }, by }
  }

  propose(approval: Approval): RuleProposal {
    return propose(this.#read(approval))
  }

  #read(approval: Approval): Reading {
    const peer = this.#fleet.view(approval.peer)
    return readRequest(approval, peer, this.#territory(peer))
  }

  #territory(peer: Peer): Territory {
    const login = this.#login ?? process.env
    const envs = this.#fleet.all().map(({ env }) => ({ ...login, ...env }))
    return territoryOf(peer, this.#home, [login, ...envs])
  }
}
