import { EventEmitter } from 'node:events'
import type { Host } from '#shared/host'
import { Client } from '#shared/protocol/client'
import { type CommandName, commands, type Params, type Result } from '#shared/protocol/commands'
import { type EventName, events, type Payload } from '#shared/protocol/events'
import { describeIssue, isRefusal, messageOf, Refusal } from '#shared/refusal'
import { Alarm } from '#shared/time/alarm'
import type { Line } from './dial'

const REDIAL = { firstMs: 500, longestMs: 30_000 }
/** A server may ban whoever keeps failing to log in. */
const LOGIN_RETRY_MS = 10 * 60_000

/** One connection to a host's engine. All that comes from it is checked. */
export class Visit {
  readonly line: Line
  readonly client: Client
  readonly #name: string
  #over = false

  constructor(name: string, line: Line) {
    this.#name = name
    this.line = line
    this.client = new Client(line.link)
    void this.client.closed.then(() => {
      this.#over = true
    })
  }

  get over(): boolean {
    return this.#over
  }

  async call<N extends CommandName>(name: N, params: Params<N>): Promise<Result<N>> {
    const answer = await this.client.call(name, params).catch((error: Refusal) => {
      // The console's own engine is there, so a script must not be told that there is none.
      if (error.code !== 'no-engine') throw error
      throw new Refusal(
        'failed',
        `${this.#name} went offline before it answered. Once it is back, check what was done.`,
      )
    })
    const { data, error } = commands[name].result.safeParse(answer)
    if (!error) return data as Result<N>
    throw new Refusal(
      'failed',
      `${this.#name} gave an answer that cannot be read (${describeIssue(error)}). Restart its engine to upgrade it.`,
    )
  }

  on<N extends EventName>(name: N, listener: (payload: Payload<N>) => void): () => void {
    return this.client.on(name, (payload) => {
      const { data, error } = events[name].safeParse(payload)
      if (error)
        console.error(`${this.#name} sent a ${name} that cannot be read: ${describeIssue(error)}`)
      else listener(data as Payload<N>)
    })
  }
}

type Standing = Pick<Host, 'state' | 'since' | 'reason'>

interface LinkEvents {
  /** Before it subscribes, so that listeners miss no event. */
  visit: [Visit]
  online: [Visit]
  changed: []
}

/** Keeps one host connected, and never makes anything else wait for it. */
export class HostLink extends EventEmitter<LinkEvents> {
  readonly name: string
  readonly #open: (signal: AbortSignal) => Promise<Visit>
  readonly #closing = new AbortController()
  /** It also rings when the machine wakes. */
  readonly #alarm = new Alarm(() => void this.connect().catch(() => {}))
  #standing: Standing = { state: 'connecting', since: Date.now(), reason: null }
  #visit: Visit | null = null
  #attempt: Promise<Visit> | null = null
  #pause = REDIAL.firstMs

  constructor(name: string, open: (signal: AbortSignal) => Promise<Visit>) {
    super()
    this.setMaxListeners(0)
    this.name = name
    this.#open = open
  }

  get standing(): Standing {
    return this.#standing
  }

  /** Null unless it is online. */
  get visit(): Visit | null {
    return this.#visit
  }

  require(): Visit {
    if (this.#visit) return this.#visit
    const { state, reason } = this.#standing
    const remedy =
      state === 'needs-login'
        ? `Log in from Settings, or with: muster host login ${this.name}`
        : 'Its peers go on meanwhile.'
    throw new Refusal(
      'conflict',
      [`${this.name} is offline.`, reason, remedy].filter(Boolean).join(' '),
    )
  }

  /** Cuts short the pause before the next try. */
  connect(first?: Visit): Promise<Visit> {
    if (this.#visit) return Promise.resolve(this.#visit)
    this.#alarm.set(null)
    this.#attempt ??= this.#try(first).finally(() => {
      this.#attempt = null
    })
    return this.#attempt
  }

  close(): void {
    this.#closing.abort()
    this.#alarm.set(null)
    this.#visit?.client.close()
    this.#visit = null
  }

  async #try(first?: Visit): Promise<Visit> {
    let visit = first
    try {
      visit ??= await this.#open(this.#closing.signal)
      this.emit('visit', visit)
      await visit.call('fleet.subscribe', {})
      this.#closing.signal.throwIfAborted()
    } catch (error) {
      visit?.client.close()
      this.#lose(messageOf(error), isRefusal(error, 'needs-you'))
      throw error
    }
    const { client, line } = visit
    this.#visit = visit
    this.#become('online', null)
    this.emit('online', visit)
    const began = performance.now()
    void client.closed.then(() => {
      // One that drops each link at once is not tried at the quickest pace.
      if (performance.now() - began > REDIAL.longestMs) this.#pause = REDIAL.firstMs
      this.#lose(line.cause(), false)
    })
    return visit
  }

  #lose(reason: string, wantsLogin: boolean): void {
    this.#visit = null
    if (this.#closing.signal.aborted) return
    this.#become(wantsLogin ? 'needs-login' : 'offline', reason)
    this.#alarm.set(Date.now() + (wantsLogin ? LOGIN_RETRY_MS : this.#pause))
    this.#pause = Math.min(this.#pause * 2, REDIAL.longestMs)
  }

  #become(state: Host['state'], reason: string | null): void {
    const before = this.#standing
    if (before.state === state && before.reason === reason) return
    this.#standing = { state, reason, since: before.state === state ? before.since : Date.now() }
    this.emit('changed')
  }
}
