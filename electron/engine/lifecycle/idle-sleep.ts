import { isAgent } from '#adapters/registry'
import { messageOf } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import type { Fleet } from '../fleet/fleet'
import type { Feed } from '../panes/feed'
import type { SettingsFile } from '../settings/settings-file'
import { bedtime, type Wakeful } from './bedtime'
import type { Lifecycle } from './lifecycle'
import type { Run, Runs } from './runs'
import { noteTurn } from './turns'
import { Vigil } from './vigil'

interface SleepParts {
  fleet: Fleet
  runs: Runs
  settings: SettingsFile
  lifecycle: Lifecycle
  feedOf(peer: string): Feed
  mailOf(peer: string): Wakeful['mail']
  notify(text: string, peer: string): void
}

/** Puts to sleep the agents that have been idle for long enough, and ephemeral ones that are done. */
export class IdleSleep {
  readonly #parts: SleepParts
  readonly #vigils = new Map<string, Vigil>()
  /** The peers whose runtimes are between two tries. */
  readonly #retrying = new Set<string>()
  #closed = false

  constructor(parts: SleepParts) {
    this.#parts = parts
    const { fleet, runs, settings } = parts
    runs.on('opened', (run) => isAgent(fleet.get(run.peer).config) && this.#watch(run))
    runs.on('ended', (peer) => {
      this.#vigils.delete(peer)
      this.#retrying.delete(peer)
    })
    runs.on('event', ({ peer }, event) => {
      noteTurn(fleet, peer, event)
      if (event.type !== 'limit') return
      if (event.limit && event.retrying) this.#retrying.add(peer)
      else if (this.#retrying.delete(peer)) this.consider(peer)
    })
    fleet.on('changed', (peer) => this.consider(peer))
    settings.on('changed', () => {
      for (const vigil of this.#vigils.values()) vigil.consider()
    })
  }

  consider(peer: string): void {
    this.#vigils.get(peer)?.consider()
  }

  close(): void {
    this.#closed = true
  }

  #watch(run: Run): void {
    const { fleet, settings, lifecycle, feedOf, notify } = this.#parts
    const { name } = fleet.get(run.peer).config
    const vigil = new Vigil(run, {
      bedtime: () =>
        this.#closed ? null : bedtime(this.#wakeful(run), settings.current.sleepAfter),
      putToSleep: (cause, stillWanted) =>
        lifecycle.end(run.peer, 'asleep', stillWanted, cause).catch((error: unknown) => {
          if (!this.#closed) notify(`${name}: ${messageOf(error)}`, run.peer)
        }),
    })
    const stopListening = feedOf(run.peer).onViewersChanged(() => vigil.consider())
    run.holding.signal.addEventListener('abort', stopListening)
    this.#vigils.set(run.peer, vigil)
    vigil.consider()
  }

  #wakeful({ peer, pane }: Run): Wakeful {
    const { fleet, feedOf, mailOf } = this.#parts
    const { config, status, vitals, setback } = fleet.get(peer)
    const limit = setback.stall?.limit ?? null
    // Only time in which Muster ran is idle time, so a laptop wakes to the fleet that it left.
    return {
      status,
      vitals: { ...vitals, activeAt: clock.carry(vitals.activeAt) },
      presence: config.presence,
      limit:
        limit?.resetsAt && limit.resetsAt < Date.now()
          ? { ...limit, resetsAt: clock.carry(limit.resetsAt) }
          : limit,
      retrying: this.#retrying.has(peer),
      mail: mailOf(peer),
      zoomed: feedOf(peer).zoomed,
      lastTypedAt: clock.carry(pane.lastTypedAt),
    }
  }
}
