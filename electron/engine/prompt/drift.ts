import { isDeepStrictEqual } from 'node:util'
import { sha256 } from '#adapters/sha256'
import { type Composition, composePrompt, essenceOf } from '#shared/prompt/compose'
import { Serial } from '#shared/serial'
import { SETTLE_MS } from '../files/watch'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { Reading } from './reading'
import { watchPrompts } from './watch'

/** What a launch records, and drift is measured against. */
export function essenceDigest(composition: Composition): string {
  return sha256(essenceOf(composition))
}

/** Follows all that prompts are made from, and marks each peer whose prompt has moved on or broken. */
export class Drift {
  readonly #fleet: Fleet
  readonly #read: () => Promise<Reading>
  readonly #announce: () => void
  readonly #turns = new Serial()
  readonly #seen = new Map<string, PeerRecord>()
  /** The peers that have changed by themselves, or all of them once the files may have. */
  #due: Set<string> | 'all' = new Set()
  #linkTargets: string[] = []
  #stopWatching = (): void => {}
  /** Set until its look begins, so that a slow look is followed by one more and no more. */
  #timer: NodeJS.Timeout | undefined
  #closed = false

  constructor(fleet: Fleet, read: () => Promise<Reading>, announce: () => void) {
    this.#fleet = fleet
    this.#read = read
    this.#announce = announce
    for (const record of fleet.all()) this.#seen.set(record.id, record)
    fleet.on('changed', (peer) => {
      const before = this.#seen.get(peer)
      const now = fleet.get(peer)
      this.#seen.set(peer, now)
      if (before?.config.cwd !== now.config.cwd) this.#lookSoon()
      else if (inputsOf(before) !== inputsOf(now)) this.#lookSoon(peer)
    })
    fleet.on('removed', (peer) => {
      this.#seen.delete(peer)
      this.#lookSoon()
    })
    this.#lookSoon()
  }

  /** When this returns, every peer's marks are true. */
  look(): Promise<void> {
    return this.#turns.run(() => this.#lookAt('all'))
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    this.#stopWatching()
  }

  #lookSoon(only?: string): void {
    if (this.#closed) return
    if (only === undefined) this.#due = 'all'
    else if (this.#due !== 'all') this.#due.add(only)
    const lookAtDue = (): Promise<void> => {
      const due = this.#due
      this.#due = new Set()
      this.#timer = undefined
      return this.#lookAt(due)
    }
    this.#timer ??= setTimeout(() => this.#turns.run(lookAtDue).catch(console.error), SETTLE_MS)
  }

  async #lookAt(peers: Set<string> | 'all'): Promise<void> {
    const reading = await this.#read()
    if (this.#closed) return
    if (peers === 'all') {
      // Anew each time, since folders come and go; and before reading, so that nothing slips between.
      const stopEarlier = this.#stopWatching
      this.#stopWatching = watchPrompts(reading.roots, this.#linkTargets, () => this.#lookSoon())
      stopEarlier()
    }
    for (const peer of reading.peers.filter(({ id }) => peers === 'all' || peers.has(id))) {
      // The known peers are no part of the essence, and to list them for each is quadratic.
      this.#mark(peer, composePrompt({ ...(await reading.sourcesOf(peer)), known: [] }))
    }
    if (peers === 'all') await this.#followLinks(reading)
    this.#announce()
  }

  #mark(read: PeerRecord, composition: Composition): void {
    const now = this.#fleet.find(read.id)
    // It has changed under the reading, and another look is due.
    if (!now || inputsOf(now) !== inputsOf(read)) return
    const problem = composition.problems.join(' ') || null
    const launched = now.launch?.prompt
    const drifted = Boolean(launched) && !problem && launched !== essenceDigest(composition)
    this.#fleet.annotate(now.id, { prompt: { drifted, problem } })
  }

  async #followLinks(reading: Reading): Promise<void> {
    const files = (await Promise.all(reading.roots.map((root) => reading.filesOf(root)))).flat()
    const targets = files.filter(({ path, target }) => path !== target).map(({ target }) => target)
    if (!isDeepStrictEqual(targets, this.#linkTargets)) this.#lookSoon()
    this.#linkTargets = targets
  }
}

function inputsOf({ config, launch }: PeerRecord): string {
  return JSON.stringify([config, launch?.prompt])
}
