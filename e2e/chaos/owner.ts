import { setTimeout as sleep } from 'node:timers/promises'
import type { Decision } from '#shared/approval'
import type { Client } from '#shared/protocol/client'
import type { CommandName, Params } from '#shared/protocol/commands'
import { messageOf } from '#shared/refusal'
import { topicOf } from './checks'
import type { Command, Letter } from './ledger'
import { within } from './patience'
import type { Rig } from './rig'

/** Short, so that a frozen engine wakes to several copies of one call. */
const GIVE_UP_MS = 2000
const AGAIN_MS = 100

/**
 * Sends and decides as a careful script does: it repeats a call until it hears an answer, not
 * knowing whether the earlier ones took effect.
 */
export class Owner {
  /** The calls that have no answer yet, and why the latest try of each had none. */
  readonly unanswered = new Map<Letter | Command, string>()
  readonly #rig: Rig
  readonly #line: Client
  #dismissed = false

  /** The first try of each call goes over `line`, which is open, so it leaves at once. */
  constructor(rig: Rig, line: Client) {
    this.#rig = rig
    this.#line = line
  }

  send(letter: Letter, text: string): void {
    const { token, to } = letter
    const params = { to: [to], body: `${token} ${text}`, topic: topicOf(letter), key: token }
    void this.#insist(letter, 'mail.send', params)
  }

  decide(command: Command, id: string, verdict: 'allow' | 'deny'): void {
    command.verdict = verdict
    const decision: Decision =
      verdict === 'allow' ? { verdict } : { verdict, reason: command.reason }
    void this.#insist(command, 'approval.decide', { id, decision })
  }

  dismiss(): void {
    this.#dismissed = true
    this.#line.close()
  }

  async #insist<N extends CommandName>(
    entry: Letter | Command,
    name: N,
    params: Params<N>,
  ): Promise<void> {
    this.unanswered.set(entry, 'it is on its way')
    for (let via: Client | Rig = this.#line; !this.#dismissed; via = this.#rig) {
      const failure = await within(GIVE_UP_MS, via.call(name, params)).then(() => null, messageOf)
      // An earlier try took effect, which the engine has now said.
      entry.acknowledged = failure === null || /^Too late: .* through the socket/.test(failure)
      if (failure === null || failure.startsWith('Too late')) break
      this.unanswered.set(entry, failure)
      await sleep(AGAIN_MS)
    }
    this.unanswered.delete(entry)
  }
}
