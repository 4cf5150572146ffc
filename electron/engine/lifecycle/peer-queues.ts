import { messageOf, Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import type { Fleet } from '../fleet/fleet'

type Job = () => Promise<void>

/** Runs each peer's jobs one at a time. */
export class PeerQueues {
  readonly #fleet: Fleet
  readonly #notify: (text: string, peer: string) => void
  readonly #queues = new Map<string, Serial>()
  #closed = false

  constructor(fleet: Fleet, notify: (text: string, peer: string) => void) {
    this.#fleet = fleet
    this.#notify = notify
    fleet.on('removed', (peer) => this.#queues.delete(peer))
  }

  async run(peer: string, job: Job): Promise<void> {
    if (this.#closed) throw new Refusal('no-engine', 'The engine is shutting down.')
    const queue = this.#queues.get(this.#fleet.get(peer).id) ?? new Serial()
    this.#queues.set(peer, queue)
    await queue.run(job)
  }

  /** For a job that nobody waits for: its failure becomes a notice. */
  tend(peer: string, job: Job): Promise<void> {
    return this.run(peer, job).catch((error: unknown) => {
      const name = this.#fleet.find(peer)?.config.name
      if (name && !this.#closed) this.#notify(`${name}: ${messageOf(error)}`, peer)
    })
  }

  /** Takes no more jobs, and runs `last` for each peer after those that it has. */
  async close(last: (peer: string) => Promise<void>): Promise<void> {
    this.#closed = true
    await Promise.all([...this.#queues].map(([peer, queue]) => queue.run(() => last(peer))))
  }
}
