import { isDeepStrictEqual } from 'node:util'
import type { Limit } from '#shared/limit'
import type { LimitReport, SessionContext } from '../contract'
import { type Message, Providers, type Statuses } from './api'
import type { Channel } from './channel'
import { type Holdup, holdupAfter, latestOutput } from './limits'
import { tailOf } from './voice'

/** Reports what limits the peer's model and how much its context holds, each when it changes. */
export class ModelWatch {
  readonly #report: SessionContext['report']
  readonly #channel: Channel
  #holdup: Holdup | null = null
  #told: LimitReport | null = null
  #measured: string | null = null

  constructor(report: SessionContext['report'], channel: Channel) {
    this.#report = report
    this.#channel = channel
  }

  get limit(): Limit | null {
    return this.#holdup?.limit ?? null
  }

  /** Whether the next word from the model would be news. */
  get awaitsOutput(): boolean {
    return this.#told?.limit !== null
  }

  /** A turn that runs well has nothing new to say here, and its messages can be large. */
  needsTail(session: string, statuses: Statuses): boolean {
    const measured = this.#measured?.startsWith(`${session} `)
    return statuses[session]?.type !== 'busy' || this.awaitsOutput || !measured
  }

  /** `tail` is that of the peer's own session. */
  async update(own: string, tail: Message[], statuses: Statuses): Promise<void> {
    const session =
      [own, ...Object.keys(statuses)].find((id) => statuses[id]?.type === 'retry') ??
      Object.keys(statuses).find((id) => id === this.#holdup?.session) ??
      own
    const theirs = session === own ? tail : await tailOf(this.#channel, session)
    const sighting = { session, status: statuses[session], tail: theirs, now: Date.now() }
    this.#holdup = holdupAfter(this.#holdup, sighting)
    // A new engine may have come between two retries.
    const undecided = !this.#told && sighting.status && !latestOutput(theirs.slice(-1))
    if (this.#holdup || !undecided) this.#tell(own)
    await this.#measure(own, tail)
  }

  #tell(own: string): void {
    const holdup = this.#holdup
    const report: LimitReport = holdup
      ? {
          type: 'limit',
          limit: holdup.limit,
          retrying: holdup.retrying,
          unbegun: holdup.session === own ? holdup.unbegun : null,
        }
      : { type: 'limit', limit: null }
    if (!isDeepStrictEqual(report, this.#told)) this.#report(report)
    this.#told = report
  }

  async #measure(session: string, tail: Message[]): Promise<void> {
    const { providerID, modelID, summary } = tail.at(-1)?.info ?? {}
    const subject = `${session} ${providerID}/${modelID}`
    if (!modelID || summary === true || subject === this.#measured) return
    this.#measured = subject
    // A tile without this figure is better than a peer without its channel.
    const listed = await this.#channel.get('/config/providers', Providers).catch(() => null)
    const model = listed?.providers.find(({ id }) => id === providerID)?.models[modelID]
    this.#report({ type: 'meter', cost: null, contextWindow: model?.limit.context || null })
  }
}
