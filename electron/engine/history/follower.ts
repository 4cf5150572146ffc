import { isDeepStrictEqual } from 'node:util'
import { adapters } from '#adapters/registry'
import { activityOf } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import type { Core } from '../core'
import { loginEnvironment } from '../environment/login'
import { Watches } from '../files/watch'
import type { PeerRecord } from '../fleet/record'
import type { Subject } from './sessions'
import type { HistoryThread } from './thread'

/** One read serves a burst of events. */
const SETTLE_MS = 150
/** A busy pane draws all the time, and stands for the writes that no event tells of. */
const BUSY_MS = 1500

export async function subjectOf({ id, config, conversation, env }: PeerRecord): Promise<Subject> {
  const { name, runtime, cwd } = config
  const login = await loginEnvironment()
  return { peer: id, name, runtime, cwd, conversation, env: { ...login.env, ...env } }
}

/** Decides when a peer's transcript is read: whenever there is a sign that it has grown. */
export class Follower {
  readonly #core: Core
  readonly #thread: HistoryThread
  /** Each agent as it last was, which is all that is left of one that is removed. */
  readonly #records = new Map<string, PeerRecord>()
  readonly #due = new Map<string, { at: number; timer: NodeJS.Timeout }>()
  readonly #watches = new Map<string, Watches>()
  readonly #reported = new Set<string>()
  #closed = false

  constructor(core: Core, thread: HistoryThread) {
    this.#core = core
    this.#thread = thread
    const { fleet, runs, disk } = core
    disk.on('room', () => this.readAll())
    fleet.on('changed', (peer) => this.#changed(fleet.get(peer)))
    fleet.on('removed', (peer) => {
      this.#send(peer, (subject) => thread.run('forget', subject))
      this.#records.delete(peer)
    })
    runs.on('opened', ({ peer, pane, holding }) => {
      if (!this.#records.has(peer)) return
      const stop = pane.onOutput(() => {
        const status = fleet.find(peer)?.status
        if (status && activityOf(status) !== 'idle') this.#readIn(peer, BUSY_MS)
      })
      holding.signal.addEventListener('abort', stop)
      this.#readIn(peer, SETTLE_MS)
    })
    runs.on('event', ({ peer }, event) => {
      if (event.type === 'meter') this.#send(peer, (subject) => thread.run('meter', subject, event))
      else this.#readIn(peer, SETTLE_MS)
    })
    runs.on('ended', (peer) => this.#read(peer))
  }

  /** Catches up with what was written while nothing followed. */
  readAll(): void {
    this.#records.clear()
    for (const record of this.#core.fleet.all()) this.#changed(record)
  }

  close(): void {
    this.#closed = true
    this.#records.clear()
    for (const { timer } of this.#due.values()) clearTimeout(timer)
    for (const watches of this.#watches.values()) watches.close()
  }

  /** With no delay, so that a session is remembered however briefly it lasts. */
  #changed(record: PeerRecord): void {
    const { id, config, conversation } = record
    const adapter = adapters.find(({ runtime }) => runtime.id === config.runtime)
    if (this.#closed || !adapter?.transcripts) return
    const before = this.#records.get(id)
    this.#records.set(id, record)
    const renamed = before && before.config.name !== config.name
    if (renamed || !isDeepStrictEqual(before?.conversation ?? null, conversation)) this.#read(id)
  }

  #readIn(peer: string, ms: number): void {
    const due = this.#due.get(peer)
    const at = performance.now() + ms
    if (!this.#records.has(peer) || (due && due.at <= at)) return
    clearTimeout(due?.timer)
    this.#due.set(peer, { at, timer: setTimeout(() => this.#read(peer), ms) })
  }

  #read(peer: string): void {
    clearTimeout(this.#due.get(peer)?.timer)
    this.#due.delete(peer)
    this.#watch(peer)
    this.#send(peer, (subject) => this.#thread.run('follow', subject))
  }

  /** A runtime may write the end of a turn after it has reported it. */
  #watch(peer: string): void {
    this.#watches.get(peer)?.close()
    this.#watches.delete(peer)
    const transcript = this.#records.get(peer)?.conversation?.transcript
    if (!transcript || !this.#core.runs.find(peer)) return
    const watches = new Watches(() => this.#readIn(peer, SETTLE_MS))
    watches.entry(transcript)
    this.#watches.set(peer, watches)
  }

  #send(peer: string, job: (subject: Subject) => Promise<void>): void {
    const record = this.#records.get(peer)
    if (!record) return
    subjectOf(record)
      .then(job)
      .catch((error: unknown) => {
        if (this.#core.disk.report(error)) return
        const text = `History and usage are not being recorded. ${messageOf(error)}`
        if (!this.#closed && !this.#reported.has(text)) this.#core.notices.add(text)
        this.#reported.add(text)
      })
  }
}
