import type { Notice } from '#shared/protocol/events'
import type { Hub } from './hub'

/** More than this is noise. */
const MAX_RECENT = 20

type Listener = (notice: Notice) => void

/** What the owner should hear of. */
export class Notices {
  readonly #hub: Hub
  #recent: Notice[] = []
  #listener: Listener = () => {}

  constructor(hub: Hub) {
    this.#hub = hub
  }

  /** For each new subscriber, since an earlier one may have had no window to show them in. */
  get recent(): readonly Notice[] {
    return this.#recent
  }

  readonly add = (text: string, peer?: string): void => {
    console.error(text)
    const notice = { text, at: Date.now(), peer }
    this.#recent = [...this.#recent, notice].slice(-MAX_RECENT)
    this.#hub.broadcast('notice', notice)
    this.#listener(notice)
  }

  /** The listener also hears the recent ones, since some come before the database is open. */
  follow(listener: Listener): void {
    this.#listener = listener
    for (const notice of this.#recent) listener(notice)
  }
}
