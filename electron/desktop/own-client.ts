import { setTimeout as delay } from 'node:timers/promises'
import { Client } from '#shared/protocol/client'
import type { CommandName, Params, Result } from '#shared/protocol/commands'
import { FleetCopy } from '../fleet-copy'
import type { EngineSeat } from './engine-seat'

const RETRY_MS = 2000

/** The main process's own connection. By reconnecting, it takes over from an engine that ends. */
export class OwnClient {
  readonly fleet = new FleetCopy()
  readonly #seat: EngineSeat
  #attempt: Promise<Client>

  constructor(seat: EngineSeat) {
    this.#seat = seat
    this.#attempt = this.#connect()
    void this.#stayConnected()
  }

  /** Waits for a connection that is being made, and fails with the reason if that does. */
  async call<N extends CommandName>(name: N, params: Params<N>): Promise<Result<N>> {
    return (await this.#attempt).call(name, params)
  }

  async #connect(): Promise<Client> {
    const client = new Client(await this.#seat.link())
    await this.fleet.follow(client)
    return client
  }

  async #stayConnected(): Promise<void> {
    for (;;) {
      // A failure is not reported here: the page asks for a link too, and shows why there is none.
      await this.#attempt.then(
        (client) => client.closed,
        () => delay(RETRY_MS),
      )
      if (this.#seat.left) return
      this.#attempt = this.#connect()
    }
  }
}
