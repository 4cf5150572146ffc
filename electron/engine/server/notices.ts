import type { Notice } from '#shared/protocol/events'
import type { Router } from './router'

/** More than this is noise. */
const MAX_RECENT = 20

/** What the owner should hear of. */
export class Notices {
  readonly #router: Router
  #recent: Notice[] = []

  constructor(router: Router) {
    this.#router = router
  }

  /** For each new subscriber, since an earlier one may have had no window to show them in. */
  get recent(): readonly Notice[] {
    return this.#recent
  }

  readonly add = (text: string, _peer?: string): void => {
    console.error(text)
    const notice = { text, at: Date.now() }
    this.#recent = [...this.#recent, notice].slice(-MAX_RECENT)
    this.#router.broadcast('notice', notice)
  }
}
