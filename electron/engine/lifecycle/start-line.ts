import { isAgent } from '#adapters/registry'
import { Alarm } from '#shared/time/alarm'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { SettingsFile } from '../settings/settings-file'
import { RESTARTS } from './outcome'
import { starting } from './standing'

const WAITS_FOR_OTHERS = 'It waits for other agents to finish starting.'

/** One that waits for the owner at a dialog costs nothing, and may wait for good. */
function isBooting({ status, launch }: PeerRecord): boolean {
  return launch !== null && status.state === 'starting' && status.activity !== 'needs-you'
}

/** A time further off than any pause means that the clock has been set back. */
export function isDue({ vitals: { dueAt } }: PeerRecord, now: number): boolean {
  return dueAt !== null && (dueAt <= now || dueAt - now > RESTARTS.longestPauseMs)
}

interface Admission {
  go: string[]
  /** Due, but there is no room. */
  wait: string[]
  /** When the next one falls due. */
  nextAt: number | null
}

/** Who may start now, first come first served. Programs are cheap, and take no room. */
function admit(
  peers: PeerRecord[],
  admitted: ReadonlySet<string>,
  maxStarting: number,
  now: number,
): Admission {
  const busy = peers.filter(
    (peer) => (admitted.has(peer.id) || isBooting(peer)) && isAgent(peer.config),
  )
  const line = peers
    .filter(({ id, vitals }) => vitals.dueAt !== null && !admitted.has(id))
    .sort((a, b) => (a.vitals.dueAt ?? 0) - (b.vitals.dueAt ?? 0))
  const admission: Admission = { go: [], wait: [], nextAt: null }
  let room = maxStarting - busy.length
  for (const peer of line) {
    if (!isDue(peer, now)) admission.nextAt ??= peer.vitals.dueAt
    else admission[!isAgent(peer.config) || room-- > 0 ? 'go' : 'wait'].push(peer.id)
  }
  return admission
}

interface LineParts {
  fleet: Fleet
  settings: SettingsFile
  /** Settles once the peer has its process, or will get none. */
  launch(peer: string): Promise<void>
}

/** Launches each peer once it is due and there is room. The line itself is in the peers' records. */
export class StartLine {
  readonly #parts: LineParts
  readonly #admitted = new Set<string>()
  readonly #alarm = new Alarm(() => this.#advance())
  #open = false
  #soon = false

  constructor(parts: LineParts) {
    this.#parts = parts
    parts.fleet.on('changed', () => this.#advanceSoon())
    parts.settings.on('changed', () => this.#advanceSoon())
  }

  open(): void {
    this.#open = true
    this.#advanceSoon()
  }

  close(): void {
    this.#open = false
    this.#alarm.set(null)
  }

  #advanceSoon(): void {
    if (this.#soon) return
    this.#soon = true
    queueMicrotask(() => {
      this.#soon = false
      this.#advance()
    })
  }

  #advance(): void {
    if (!this.#open) return
    const { fleet, settings, launch } = this.#parts
    const { maxStarting } = settings.current
    const { go, wait, nextAt } = admit(fleet.all(), this.#admitted, maxStarting, Date.now())
    this.#alarm.set(nextAt)
    for (const peer of wait) fleet.update(peer, { status: starting(WAITS_FOR_OTHERS) })
    for (const peer of go) {
      this.#admitted.add(peer)
      void launch(peer).finally(() => {
        this.#admitted.delete(peer)
        this.#advanceSoon()
      })
    }
  }
}
