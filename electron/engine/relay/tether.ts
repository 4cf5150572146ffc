import { EventEmitter, setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { type JetStreamClient, type JsMsg, jetstream } from '@nats-io/jetstream'
import { connect, type NatsConnection, nkeyAuthenticator } from '@nats-io/transport-node'
import { messageOf } from '#shared/refusal'
import type { RelayPlace } from '#shared/relay'
import { type Credential, seal } from './credential'
import { inboxOf } from './subjects'

const PAUSES = { firstMs: 250, longestMs: 5000 }
const PING_MS = 5000
const PULL_MS = 30_000

/** One connection. What is begun on it ends with it. */
export class Session {
  readonly nats: NatsConnection
  readonly stream: JetStreamClient
  readonly #signingKey: string
  readonly #ending = new AbortController()

  constructor(nats: NatsConnection, signingKey: string) {
    this.nats = nats
    this.stream = jetstream(nats)
    this.#signingKey = signingKey
    setMaxListeners(0, this.#ending.signal)
    void nats.closed().then(() => this.#ending.abort())
  }

  get over(): boolean {
    return this.#ending.signal.aborted
  }

  /** Returns once the relay has stored it. With an `id`, a repeat is not stored again. */
  async post(subject: string, value: unknown, id?: string): Promise<void> {
    await this.#whileOpen(
      this.stream.publish(subject, seal(subject, value, this.#signingKey), { msgID: id }),
    )
  }

  shout(subject: string, value: unknown): void {
    if (!this.nats.isClosed()) this.nats.publish(subject, seal(subject, value, this.#signingKey))
  }

  /** Hands on each message of a durable consumer, one at a time and only once `ready` allows. */
  async follow(
    [stream, consumer]: [string, string],
    take: (message: JsMsg) => Promise<void> | void,
    ready = async (): Promise<void> => {},
  ): Promise<void> {
    while (!this.over) {
      try {
        const source = await this.#whileOpen(this.stream.consumers.get(stream, consumer))
        for (;;) {
          await ready()
          const message = await this.#whileOpen(source.next({ expires: PULL_MS }))
          if (message) await take(message)
        }
      } catch {
        // The keeper may not have made it yet. What was not acknowledged comes again.
        await sleep(PAUSES.firstMs * 2, null, { signal: this.#ending.signal }).catch(() => {})
      }
    }
  }

  #whileOpen<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.#ending
    return new Promise((resolve, reject) => {
      const closed = (): void => reject(new Error('The connection to the relay has ended.'))
      if (signal.aborted) closed()
      signal.addEventListener('abort', closed)
      work.then(resolve, reject).finally(() => signal.removeEventListener('abort', closed))
    })
  }
}

function explain(error: unknown): string {
  const text = messageOf(error)
  if (/authorization|authentication/i.test(text))
    return "It refuses this machine's credential, which may have been revoked."
  return /refused/i.test(text) ? 'Nothing listens there. Start it with: muster relay run' : text
}

/** Stays connected to the relay. It does so itself, so that each connection is a new beginning. */
export class Tether extends EventEmitter<{ session: [Session]; changed: [] }> {
  session: Session | null = null
  problem: string | null = null
  readonly #closing = new AbortController()

  constructor(credential: Credential, place: RelayPlace) {
    super()
    this.setMaxListeners(0)
    void this.#stay(credential, place)
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.session?.nats.close()
  }

  async #stay(
    { seed, signingKey }: Credential,
    { server, tls, ca, name }: RelayPlace,
  ): Promise<void> {
    const { signal } = this.#closing
    for (
      let pause = PAUSES.firstMs;
      !signal.aborted;
      pause = Math.min(pause * 2, PAUSES.longestMs)
    ) {
      try {
        const nats = await connect({
          servers: server,
          name,
          inboxPrefix: inboxOf(name),
          reconnect: false,
          pingInterval: PING_MS,
          maxPingOut: 2,
          ignoreClusterUpdates: true,
          authenticator: nkeyAuthenticator(new TextEncoder().encode(seed)),
          // The library would check the certificate of an IP address against `localhost`.
          tls: tls
            ? ({ ca: ca ?? undefined, host: server.replace(/^\[|\]?:\d+$/g, '') } as object)
            : null,
        })
        if (signal.aborted) return await nats.close()
        pause = PAUSES.firstMs
        this.#become(new Session(nats, signingKey), null)
        throw (await nats.closed()) ?? new Error('The connection has ended.')
      } catch (error) {
        this.#become(null, explain(error))
      }
      await sleep(pause, null, { signal }).catch(() => {})
    }
  }

  #become(session: Session | null, problem: string | null): void {
    if (session === this.session && problem === this.problem) return
    this.session = session
    this.problem = problem
    if (this.#closing.signal.aborted) return
    if (session) this.emit('session', session)
    this.emit('changed')
  }
}
