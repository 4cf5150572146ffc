import { setTimeout as delay } from 'node:timers/promises'
import { Client } from '#shared/protocol/client'
import type { CommandName, Params, Result } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import type { Settings } from '#shared/settings'
import type { EngineSeat } from './engine-seat'

const RETRY_MS = 2000

/** The main process's own connection. By reconnecting, it takes over from an engine that ends. */
export class OwnClient {
  #client: Client | null = null

  constructor(seat: EngineSeat, onSettings: (settings: Settings) => void) {
    void this.#stayConnected(seat, onSettings)
  }

  get connected(): boolean {
    return this.#client !== null
  }

  call<N extends CommandName>(name: N, params: Params<N>): Promise<Result<N>> {
    if (this.#client) return this.#client.call(name, params)
    return Promise.reject(new Refusal('no-engine', 'The engine is not running. Try again.'))
  }

  async #stayConnected(seat: EngineSeat, onSettings: (settings: Settings) => void): Promise<void> {
    while (!seat.left) {
      try {
        const client = new Client(await seat.link())
        client.on('fleet.reset', ({ settings }) => onSettings(settings))
        client.on('settings.changed', onSettings)
        this.#client = client
        await client.call('fleet.subscribe', {})
        await client.closed
        this.#client = null
      } catch {
        // The page asks for a link too, and shows the owner why there is none.
        this.#client?.close()
        this.#client = null
        await delay(RETRY_MS)
      }
    }
  }
}
