import { setTimeout as sleep } from 'node:timers/promises'
import { adapterFor } from '#adapters/registry'
import type { Peer } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import type { Fleet } from '../fleet/fleet'
import type { Lifecycle } from '../lifecycle/lifecycle'
import type { Runs } from '../lifecycle/runs'

/** While the owner types, the pane is looked at no more often than this. */
const TYPING_PAUSE_MS = 500
/** Background work can end without a sign in the pane. */
const RECHECK_MS = 3000

interface ReloadParts {
  fleet: Fleet
  runs: Runs
  lifecycle: Lifecycle
  notify(text: string): void
}

/** What a restart must wait for, or null if it would cut nothing short. A program has no turns. */
function reloadObstacle({ status, mail, runtime }: Peer): string | null {
  if (status.state !== 'live') return 'it to be ready'
  if (adapterFor(runtime).runtime.kind !== 'agent') return null
  if (status.activity === 'unknown') return 'a sign that it is idle'
  if (status.activity === 'needs-you') return 'your answer'
  if (status.activity === 'working') return 'its turn to end'
  return mail.waiting > 0 ? 'its messages' : null
}

/** Restarts peers into their conversations once they are idle. The wish is stored with the launch. */
export class Reloader {
  readonly #parts: ReloadParts
  readonly #busy = new Set<string>()
  #closed = false

  constructor(parts: ReloadParts) {
    this.#parts = parts
    // Later, so that the other listeners hear of a change before they hear of its consequence.
    parts.fleet.on('changed', (peer) => queueMicrotask(() => this.#consider(peer)))
    parts.runs.on('opened', ({ peer }) => queueMicrotask(() => this.#consider(peer)))
  }

  want(peer: string, reloadWanted: boolean): void {
    const { fleet } = this.#parts
    const { launch } = fleet.get(peer)
    if (launch) fleet.update(peer, { launch: { ...launch, reloadWanted } })
  }

  close(): void {
    this.#closed = true
  }

  #wanted(peer: string): boolean {
    return this.#parts.fleet.find(peer)?.launch?.reloadWanted ?? false
  }

  #consider(peer: string): void {
    if (this.#closed) return
    const { fleet, runs, notify } = this.#parts
    const wanted = this.#wanted(peer)
    const obstacle = wanted ? reloadObstacle(fleet.view(peer)) : null
    if (!wanted || obstacle) fleet.annotate(peer, { reloadWaitsFor: obstacle })
    if (!wanted || obstacle || this.#busy.has(peer) || !runs.find(peer)) return
    this.#busy.add(peer)
    const { name } = fleet.get(peer).config
    void this.#reload(peer)
      .catch((error: unknown) => {
        if (this.#closed) return
        notify(`${name} was not reloaded: ${messageOf(error)}`)
        if (this.#wanted(peer)) this.want(peer, false)
      })
      .finally(() => {
        this.#busy.delete(peer)
        this.#consider(peer)
      })
  }

  async #reload(peer: string): Promise<void> {
    const { fleet, runs, lifecycle } = this.#parts
    const run = runs.find(peer)
    if (!run) return
    const due = (): boolean =>
      runs.find(peer) === run && this.#wanted(peer) && !reloadObstacle(fleet.view(peer))
    let drawn = (): void => {}
    const stopListening = run.pane.onOutput(() => drawn())
    run.holding.signal.addEventListener('abort', () => drawn())
    try {
      while (due()) {
        const redrawn = new Promise<void>((resolve) => {
          drawn = resolve
        })
        const lookedAt = Date.now()
        const unsaved = await run.session.unsaved?.()
        // A key that is this recent may not have been on the screen.
        const untouched = (): boolean =>
          clock.carry(run.pane.lastTypedAt) < clock.carry(lookedAt) - TYPING_PAUSE_MS
        if (unsaved) {
          fleet.annotate(peer, { reloadWaitsFor: unsaved })
          await Promise.race([redrawn, sleep(RECHECK_MS, undefined, { ref: false })])
        } else if (untouched()) {
          return await lifecycle.restart(peer, false, () => due() && untouched())
        }
        await sleep(TYPING_PAUSE_MS)
      }
    } finally {
      stopListening()
    }
  }
}
