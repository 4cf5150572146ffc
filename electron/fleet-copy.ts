import { EventEmitter } from 'node:events'
import type { Approval } from '#shared/approval'
import type { Peer } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { DEFAULT_SETTINGS, type Settings } from '#shared/settings'
import { followUnread, type Unread } from '#shared/unread'

/** A copy of what the engine knows, for the main process or a router. Between two engines it keeps the last. */
export class FleetCopy extends EventEmitter<{ changed: [] }> {
  readonly #peers = new Map<string, Peer>()
  readonly #waiting = new Map<string, Approval>()
  #settings: Settings | null = null
  #unread: Unread[] | null = null

  /** False until the first connection. */
  get known(): boolean {
    return this.#settings !== null
  }

  get settings(): Settings {
    return this.#settings ?? DEFAULT_SETTINGS
  }

  get peers(): Peer[] {
    return [...this.#peers.values()]
  }

  get waiting(): Approval[] {
    return [...this.#waiting.values()]
  }

  /** The mail that waits for the owner. Null until it has been asked for and has come. */
  get unread(): Unread[] | null {
    return this.#unread
  }

  async follow(client: Client): Promise<void> {
    const on: Client['on'] = (name, apply) =>
      client.on(name, (payload) => {
        apply(payload)
        this.emit('changed')
      })
    on('fleet.reset', ({ settings, peers, approvals }) => {
      this.#settings = settings
      this.#peers.clear()
      this.#waiting.clear()
      for (const peer of peers) this.#peers.set(peer.id, peer)
      for (const approval of approvals) this.#note(approval)
    })
    on('settings.changed', (settings) => {
      this.#settings = settings
    })
    on('peer.changed', (peer) => this.#peers.set(peer.id, peer))
    on('peer.removed', ({ peer }) => this.#peers.delete(peer))
    on('approval.changed', (approval) => this.#note(approval))
    followUnread(client, (unread) => {
      this.#unread = unread
      this.emit('changed')
    })
    await client.call('fleet.subscribe', {})
  }

  #note(approval: Approval): void {
    if (approval.outcome) this.#waiting.delete(approval.id)
    else this.#waiting.set(approval.id, approval)
  }
}
