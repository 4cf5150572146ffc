import type { SessionContext } from '../contract'
import { endPane } from './app-server'
import type { Served } from './launch-notes'
import { Observer } from './observer'

/** The first wait also lets the pane say that it has lost its server. */
const RECONNECT_MS = { first: 1000, most: 60_000 }

/**
 * Keeps an observer on a launch's app-server. Once no server is there, it ends the pane's process,
 * which would wait for one for ever, so that the peer counts as dead and is started again.
 */
export class Link {
  readonly #context: SessionContext
  readonly #notes: Served
  #observer: Observer
  #waitMs = RECONNECT_MS.first
  #timer: NodeJS.Timeout | undefined

  constructor(context: SessionContext, notes: Served) {
    this.#context = context
    this.#notes = notes
    this.#observer = this.#observe()
  }

  get observer(): Observer {
    return this.#observer
  }

  close(): void {
    clearTimeout(this.#timer)
    this.#observer.close()
  }

  #observe(): Observer {
    return new Observer(this.#context, this.#notes, (failure) => {
      if (failure === 'nobody-there') return endPane(this.#context.dir)
      if (failure === 'lost') this.#waitMs = RECONNECT_MS.first
      this.#timer = setTimeout(() => {
        this.#observer.close()
        this.#observer = this.#observe()
      }, this.#waitMs)
      this.#waitMs = Math.min(this.#waitMs * 2, RECONNECT_MS.most)
    })
  }
}
