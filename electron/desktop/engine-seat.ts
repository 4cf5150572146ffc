import { setTimeout as delay } from 'node:timers/promises'
import { Client } from '#shared/protocol/client'
import type { Link } from '#shared/protocol/frames'
import { isRefusal, Refusal, type RefusalCode } from '#shared/refusal'
import { buildId } from '../engine/build'
import { type Engine, startEngine } from '../engine/engine'
import type { Home } from '../engine/home'
import { OutsideEngine } from './outside-engine'

/** An engine holds its home for a moment before it listens, and for a moment after. */
const RETRY_MS = 100
const MAX_TRIES = 100

/** Gives links to the home's one engine, and hosts that engine whenever nobody else does. */
export class EngineSeat {
  readonly #home: Home
  readonly #outside: OutsideEngine
  readonly #onShutdown: () => void
  #hosted: Engine | null = null
  #turn: Promise<unknown> = Promise.resolve()
  #left = false

  /** `onShutdown` is called when the engine hosted here is told to end. */
  constructor(home: Home, onShutdown: () => void) {
    this.#home = home
    this.#outside = new OutsideEngine(home)
    this.#onShutdown = onShutdown
  }

  get left(): boolean {
    return this.#left
  }

  /** Callers take turns, so that two of them never both start an engine. */
  link(): Promise<Link> {
    const link = this.#turn.then(() => this.#link())
    this.#turn = link.catch(() => null)
    return link
  }

  /** From now on no link is given and no engine is started. */
  leave(): void {
    this.#left = true
  }

  /** Closes the engine if it is hosted here, or is about to be. */
  async close(): Promise<void> {
    this.leave()
    await this.#turn
    await this.#hosted?.close()
  }

  async #link(): Promise<Link> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      if (this.#left) throw new Refusal('no-engine', 'Muster is quitting.')
      const link = (await this.#host())?.connect() ?? (await unless('no-engine', this.#join()))
      if (link) return link
      await delay(RETRY_MS)
    }
    throw new Refusal(
      'conflict',
      `Another engine holds ${this.#home.root} but does not answer. End that process, and this window takes over.`,
    )
  }

  async #host(): Promise<Engine | null> {
    if (this.#hosted) return this.#hosted
    this.#hosted = await unless('conflict', startEngine({ home: this.#home, host: 'window' }))
    void this.#hosted?.closed.then(() => {
      if (this.#left) return
      this.leave()
      this.#onShutdown()
    })
    return this.#hosted
  }

  /** Null after ending a background engine of another build, which nobody chose to keep. */
  async #join(): Promise<Link | null> {
    const probe = new Client(await this.#outside.connect())
    try {
      const { host, build } = await probe.call('engine.info', {})
      if (host !== 'background' || build === buildId()) return await this.#outside.connect()
      await probe.call('engine.shutdown', {})
      return null
    } finally {
      probe.close()
    }
  }
}

async function unless<T>(code: RefusalCode, attempt: Promise<T>): Promise<T | null> {
  try {
    return await attempt
  } catch (error) {
    if (isRefusal(error, code)) return null
    throw error
  }
}
