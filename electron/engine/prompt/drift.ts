import { isDeepStrictEqual } from 'node:util'
import { type Composition, composePrompt, essenceOf } from '#shared/prompt/compose'
import { Serial } from '#shared/serial'
import { SETTLE_MS } from '../files/watch'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import { digestOf } from './read'
import type { Reading } from './reading'
import { watchPrompts } from './watch'

/** What a launch records, and drift is measured against. */
export function essenceDigest(composition: Composition): string {
  return digestOf(essenceOf(composition))
}

/** Follows all that prompts are made from, and marks each peer whose prompt has moved on or broken. */
export class Drift {
  readonly #fleet: Fleet
  readonly #read: () => Promise<Reading>
  readonly #announce: () => void
  readonly #turns = new Serial()
  readonly #seen = new Map<string, string>()
  #linkTargets: string[] = []
  #stopWatching = (): void => {}
  #timer: NodeJS.Timeout | undefined
  #closed = false

  constructor(fleet: Fleet, read: () => Promise<Reading>, announce: () => void) {
    this.#fleet = fleet
    this.#read = read
    this.#announce = announce
    fleet.on('changed', (peer) => {
      const inputs = inputsOf(fleet.get(peer))
      if (this.#seen.get(peer) !== inputs) this.#lookSoon()
      this.#seen.set(peer, inputs)
    })
    fleet.on('removed', (peer) => {
      this.#seen.delete(peer)
      this.#lookSoon()
    })
    this.#lookSoon()
  }

  /** When this returns, every peer's marks are true. */
  look(): Promise<void> {
    return this.#turns.run(async () => {
      const reading = await this.#read()
      if (this.#closed) return
      // Anew each time, since folders come and go; and before reading, so that nothing slips between.
      const stopEarlier = this.#stopWatching
      this.#stopWatching = watchPrompts(reading.roots, this.#linkTargets, () => this.#lookSoon())
      stopEarlier()
      for (const peer of reading.peers)
        this.#mark(peer, composePrompt(await reading.sourcesOf(peer)))
      await this.#followLinks(reading)
      this.#announce()
    })
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    this.#stopWatching()
  }

  #lookSoon(): void {
    if (this.#closed) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.look().catch(console.error)
    }, SETTLE_MS)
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
