import { adapterFor } from '#adapters/registry'
import { DEFAULT_CONFIG, isRunning, MUSTER, type PeerConfig, RuntimeSettings } from '#shared/peer'
import { bind, tiersOn, usesTiers } from '#shared/preset'
import { messageOf } from '#shared/refusal'
import type { Core } from '../core'
import { ownConfig, type PeerRecord } from '../fleet/record'
import type { Lifecycle } from '../lifecycle/lifecycle'
import type { PostOffice } from '../mail/post-office'
import { readCatalog } from '../presets/catalog'
import { isFailoverNote, NOTE_TOPIC } from './decide'
import type { FailedOver, Setback, Stall } from './setback'

export interface LimitParts extends Pick<Core, 'fleet' | 'runs' | 'notices' | 'home'> {
  lifecycle: Lifecycle
  post: PostOffice
}

const TRY_AGAIN = 'A limit stopped you before you had begun. Go on with your last message.'

/** Moves a peer to its second runtime and back, by swapping the settings that it launches with. */
export class Failover {
  readonly #parts: LimitParts

  /** Make it before running peers are found again. */
  constructor(parts: LimitParts) {
    this.#parts = parts
    for (const record of parts.fleet.all()) if (record.setback.leaving) this.#takeOver(record)
  }

  isWanted(peer: string): boolean {
    const { fleet, post } = this.#parts
    const { config, setback, status, launch } = fleet.get(peer)
    const { stall, failedOver, tried } = setback
    if (!config.failover || failedOver || status.state !== 'live') return false
    if (!stall?.unbegun || stall.unbegun === tried || stall.launch !== launch?.id) return false
    const message = post.get(stall.unbegun)
    // Muster's own word to go on stands for work that had begun.
    return isFailoverNote(message) ? fleet.view(peer).mail.waiting > 0 : message.sender !== MUSTER
  }

  async leave(peer: string, stall: Stall): Promise<void> {
    try {
      await this.#leave(peer, stall)
    } finally {
      this.#note(peer, { tried: stall.unbegun, leaving: null })
    }
  }

  async #leave(peer: string, stall: Stall): Promise<void> {
    const { fleet, lifecycle, notices } = this.#parts
    const { name, failover: second } = fleet.get(peer).config
    const obstacle = await this.#obstacle(peer)
    if (obstacle || !second) return notices.add(`${name} does not fail over: ${obstacle}.`, peer)
    const commit = (): boolean => {
      const unbegun = fleet.get(peer).setback.stall?.unbegun === stall.unbegun
      if (unbegun) this.#note(peer, { leaving: stall })
      return unbegun
    }
    await lifecycle
      .relaunch(peer, () => this.#swap(peer), commit)
      .catch((error: unknown) => notices.add(`Failing over: ${messageOf(error)}`, peer))
  }

  /** Finishes a move that an earlier engine died in. The lifecycle ends what is left of the launch. */
  #takeOver({ id, launch, vitals }: PeerRecord): void {
    const { runs } = this.#parts
    const ended = (peer: string): void => {
      if (peer !== id) return
      runs.off('ended', ended)
      this.#swap(id)
    }
    if (!launch) this.#swap(id)
    else if (vitals.endingAs) runs.on('ended', ended)
    // Nothing was ended yet, so it is still stalled and fails over afresh.
    else this.#note(id, { leaving: null })
  }

  #swap(peer: string): void {
    const { fleet } = this.#parts
    const { config, conversation, setback } = fleet.get(peer)
    const { leaving: stall } = setback
    if (!stall || !config.failover) {
      this.#note(peer, { leaving: null })
      return
    }
    const failedOver = { first: RuntimeSettings.parse(config), conversation, stall, handed: false }
    const second = this.#settingsOn(config.failover, config)
    fleet.update(peer, {
      config: { ...config, ...second },
      conversation: null,
      setback: { stall: null, leaving: null, failedOver, tried: stall.unbegun },
    })
  }

  /** Its defaults, but for the tiers, which mean the same on every runtime. */
  #settingsOn(runtime: string, config: PeerConfig): RuntimeSettings {
    const second = adapterFor(runtime).runtime
    const bindings = usesTiers(config) ? tiersOn(readCatalog(this.#parts.home.presets), second) : {}
    const bound = bind(second, bindings, config.tier)
    return RuntimeSettings.parse({ ...DEFAULT_CONFIG, runtime, bindings, ...bound })
  }

  handOver(peer: string, failedOver: FailedOver): void {
    const { fleet, post, notices } = this.#parts
    const { config } = fleet.get(peer)
    const { unbegun } = failedOver.stall
    if (unbegun && !isFailoverNote(post.get(unbegun))) post.redeliver(unbegun)
    this.#note(peer, { failedOver: { ...failedOver, handed: true } })
    const { label } = adapterFor(config.runtime).runtime
    notices.add(`${config.name} has failed over to ${label}.`, peer)
  }

  async goBack(peer: string, { stall, handed }: FailedOver, taken: boolean): Promise<void> {
    const { fleet, runs, lifecycle } = this.#parts
    const { status } = fleet.get(peer)
    if (status.state === 'live' && (await runs.find(peer)?.session.unsaved?.())) return
    if (taken) await this.#tellFirst(peer, stall)
    const unchanged = (): boolean => fleet.get(peer).status === status
    // A second runtime that cannot start must not cost the peer its first.
    if (isRunning(status) || (status.state === 'failed' && !handed)) {
      const swap = (): void => (taken ? this.#restore(peer, null) : this.#resume(peer, stall))
      await lifecycle.relaunch(peer, swap, unchanged)
    } else if (unchanged()) {
      this.#restore(peer, taken ? null : stall)
    }
  }

  /** The message is the first runtime's again. */
  #resume(peer: string, stall: Stall): void {
    const { fleet, post, notices } = this.#parts
    const { name } = fleet.get(peer).config
    // No reset will prompt it, and leaving has ended the runtime's own retries.
    const cutShort = stall.retrying && stall.limit.resetsAt === null
    this.#restore(peer, cutShort ? null : stall)
    notices.add(`${name} is back on its first runtime, since the second did not take over.`, peer)
    if (cutShort) post.send(MUSTER, { to: [peer], body: TRY_AGAIN }).catch(console.error)
  }

  #restore(peer: string, stall: Stall | null): void {
    const { fleet } = this.#parts
    const record = fleet.get(peer)
    fleet.update(peer, {
      config: ownConfig(record),
      conversation: record.setback.failedOver?.conversation ?? null,
      setback: { ...record.setback, stall, failedOver: null },
    })
  }

  /** Its first conversation still holds the message, unanswered, and would take it up again. */
  async #tellFirst(peer: string, { unbegun }: Stall): Promise<void> {
    const { fleet, post } = this.#parts
    const { presence } = fleet.get(peer).config
    if (presence === 'ephemeral' || !unbegun || isFailoverNote(post.get(unbegun))) return
    const body = `While you were limited, another session took over message ${unbegun}. Do not act on it.`
    await post.send(MUSTER, { to: [peer], body, topic: NOTE_TOPIC, key: `failover ${unbegun}` })
  }

  async #obstacle(peer: string): Promise<string | null> {
    const { fleet, runs } = this.#parts
    if (fleet.get(peer).config.disallowedTools.length > 0)
      return 'its second runtime would have the tools that it is denied'
    const unsaved = await runs.find(peer)?.session.unsaved?.()
    return unsaved ? `that would lose ${unsaved}` : null
  }

  #note(peer: string, changes: Partial<Setback>): void {
    const { fleet } = this.#parts
    fleet.update(peer, { setback: { ...fleet.get(peer).setback, ...changes } })
  }
}
