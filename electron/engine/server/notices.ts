import type { Notice } from '#shared/protocol/events'
import type { Router } from './router'

/** More than this is noise. */
const MAX_RECENT = 20

type Listener = (notice: Notice, peer: string | undefined) => void

/** What the owner should hear of. */
export class Notices {
  readonly #router: Router
  #recent: { notice: Notice; peer: string | undefined }[] = []
  #listener: Listener = () => {}

  constructor(router: Router) {
    this.#router = router
  }

  /** For each new subscriber, since an earlier one may have had no window to show them in. */
  get recent(): readonly Notice[] {
    return this.#recent.map(({ notice }) => notice)
  }

  /** `peer` is the id of the one that it is about. */
  readonly add = (text: string, peer?: string): void => {
    console.error(text)
    const notice = { text, at: Date.now() }
    this.#recent = [...this.#recent, { notice, peer }].slice(-MAX_RECENT)
    this.#router.broadcast('notice', notice)
    this.#listener(notice, peer)
  }

  /** The listener also hears the recent ones, since some come before the database is open. */
  follow(listener: Listener): void {
    this.#listener = listener
    for (const { notice, peer } of this.#recent) listener(notice, peer)
  }
}
