import { setTimeout as sleep } from 'node:timers/promises'
import type { Link } from '#shared/protocol/frames'
import { messageOf } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { directLink } from './server/direct-link'
import type { Hub } from './server/hub'
import type { Store } from './store/store'

/** What keeps a database from opening again, such as a full disk, may pass. */
const RETRY_MS = 2000

export type OnClose = (closer: () => unknown) => void
/** Makes the features. They close in the reverse order. */
type Assemble = (onClose: OnClose) => Promise<Hub>

interface Sitting {
  hub: Hub
  close(): Promise<void>
  closed: Promise<void>
}

/**
 * The engine's features on one opening of the database, and then on the next. To replace the
 * database is to close them all and make them again, which peers and clients take as a restart.
 */
export class Sittings {
  readonly #store: Store
  readonly #assemble: Assemble
  readonly #turns = new Serial()
  readonly #ending = new AbortController()
  #current: Sitting | null = null
  #failure: unknown = null
  #reopening = false

  constructor(store: Store, assemble: Assemble) {
    this.#store = store
    this.#assemble = assemble
    store.on('reopen', () => this.#reopen())
  }

  open(): Promise<void> {
    return this.#turns.run(() => this.#open())
  }

  /** Null between two sittings. Throws what keeps the next from beginning. */
  connect(): Link | null {
    if (this.#failure) throw this.#failure
    const sitting = this.#current
    return sitting && directLink(sitting.hub, { role: 'owner' }, sitting.closed)
  }

  close(): Promise<void> {
    this.#ending.abort()
    return this.#turns.run(() => this.#close())
  }

  /** A feature may be the first to read a bad page, and the next try then has a new database. */
  async #open(): Promise<void> {
    try {
      this.#current = await this.#sit()
    } catch (error) {
      if (!this.#store.report(error) && !this.#store.damaged) throw error
      this.#current = await this.#sit()
    }
    this.#failure = null
    if (this.#store.damaged) this.#reopen()
  }

  async #sit(): Promise<Sitting> {
    const closers: (() => unknown)[] = []
    let begin = (): void => {}
    const closed = new Promise<void>((resolve) => {
      begin = resolve
    }).then(async () => {
      for (const closer of closers.reverse())
        await Promise.resolve().then(closer).catch(console.error)
    })
    const close = (): Promise<void> => {
      begin()
      return closed
    }
    try {
      return { hub: await this.#assemble((closer) => closers.push(closer)), close, closed }
    } catch (error) {
      await close()
      throw error
    }
  }

  async #close(): Promise<void> {
    const sitting = this.#current
    this.#current = null
    await sitting?.close()
  }

  #reopen(): void {
    if (this.#reopening || !this.#current) return
    this.#reopening = true
    const { signal } = this.#ending
    void this.#turns.run(async () => {
      await this.#close()
      this.#reopening = false
      while (!this.#current && !signal.aborted) {
        await this.#open().catch((error: unknown) => {
          if (messageOf(error) !== messageOf(this.#failure)) console.error(messageOf(error))
          this.#failure = error
          return sleep(RETRY_MS, null, { signal }).catch(() => {})
        })
      }
    })
  }
}
