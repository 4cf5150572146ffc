import type { Notice } from '#shared/protocol/events'
import type { Router } from './router'

/** More than this, unseen, is noise. */
const MAX_WAITING = 20

/** What the owner should hear of. With no window open, it waits for the next. */
export class Notices {
  readonly #router: Router
  #waiting: Notice[] = []

  constructor(router: Router) {
    this.#router = router
  }

  readonly add = (text: string): void => {
    console.error(text)
    this.#waiting = [...this.#waiting, { text, at: Date.now() }].slice(-MAX_WAITING)
    this.flush()
  }

  flush(): void {
    if (!this.#router.hasSubscribers) return
    for (const notice of this.#waiting.splice(0)) this.#router.broadcast('notice', notice)
  }
}
