import { Serial } from '#shared/serial'
import { patience } from '#shared/time/patience'
import { ControlClient, type Listener, type Replies } from './control-client'
import type { TmuxCommand } from './quote'
import { TMUX_TIMEOUT_MS, type TmuxServer } from './server'
import { SESSION } from './spawn'

/** Longer than the second between two looks at an agent that works, so a turn needs one client. */
export const LINGER_MS = 2500
/** The pause before another try to attach doubles from the first to the last. */
const RETRY_MS = { first: 100, last: 10_000 }

interface ClientEvents {
  notification(name: string, rest: string): void
  /** There is a new client for commands. */
  attached(): void
  /** One could not be had. The next try waits for this. */
  unreachable(): Promise<void>
}

/**
 * A server's control clients. Each is a process of about a megabyte, so the one for commands comes
 * with the first command and leaves soon after the last, unless it is held.
 *
 * They come and go one at a time: one that attaches while another detaches can crash the server.
 */
export class Clients {
  readonly #server: TmuxServer
  readonly #events: ClientEvents
  readonly #door = new Serial()
  readonly #closing = new AbortController()
  /** Oldest first. */
  readonly #all = new Set<ControlClient>()
  #commands: Promise<ControlClient> | null = null
  #holds = 0
  #retryMs = RETRY_MS.first
  #linger: NodeJS.Timeout | undefined

  constructor(server: TmuxServer, events: ClientEvents) {
    this.#server = server
    this.#events = events
  }

  /** Commands are sent in the order of the calls. Those that time out first are never sent. */
  run(...commands: TmuxCommand[]): Promise<Replies> {
    return new Promise((resolve, reject) => {
      let waiting = true
      const done = (result: Replies | Error): void => {
        waiting = false
        cancel()
        release()
        if (result instanceof Error) reject(result)
        else resolve(result)
      }
      const release = this.hold()
      const cancel = patience(TMUX_TIMEOUT_MS, () => done(new Error('tmux does not answer')))
      this.#commandClient().then((client) => waiting && client.send(commands, done), done)
    })
  }

  /** Keeps a client for commands attached, and replaces it if it is lost. Returns the release. */
  hold(): () => void {
    let held = true
    this.#holds++
    clearTimeout(this.#linger)
    void this.#commandClient()
    return () => {
      if (held && --this.#holds === 0)
        this.#linger = setTimeout(() => this.#letGo(), LINGER_MS).unref()
      held = false
    }
  }

  /**
   * A client that gets output. It never stands alone: tmux stops reading a pane when all its
   * clients are behind, and the one for commands cannot be.
   */
  async attachStream(listener: Listener): Promise<ControlClient> {
    const release = this.hold()
    try {
      await this.#commandClient()
      const client = await this.#attach('pause-after=1', listener)
      void client.closed.then(release)
      return client
    } catch (error) {
      release()
      throw error
    }
  }

  detach(client: ControlClient): Promise<void> {
    return this.#door.run(() => client.close())
  }

  close(): Promise<void> {
    this.#closing.abort()
    clearTimeout(this.#linger)
    return this.#door.run(async () => {
      const streamsFirst = [...this.#all].reverse()
      for (const client of streamsFirst) await client.close()
    })
  }

  #attach(flags: string, listener: Listener): Promise<ControlClient> {
    return this.#door.run(async () => {
      const { signal } = this.#closing
      const client = await ControlClient.attach(this.#server, SESSION, flags, listener, signal)
      this.#all.add(client)
      void client.closed.then(() => this.#all.delete(client))
      return client
    })
  }

  #commandClient(): Promise<ControlClient> {
    if (this.#commands) return this.#commands
    const attaching = this.#attach('no-output', { notification: this.#events.notification })
    const isCurrent = (): boolean => this.#commands === attaching && !this.#closing.signal.aborted
    const replace = (): void => {
      if (!isCurrent()) return
      this.#commands = null
      if (this.#holds > 0) void this.#commandClient()
    }
    attaching.then(
      (client) => {
        this.#retryMs = RETRY_MS.first
        void client.closed.then(replace)
        if (isCurrent()) this.#events.attached()
      },
      async () => {
        if (!isCurrent()) return
        await this.#events.unreachable()
        // Until then commands fail at once, so that callers who try again start no processes.
        setTimeout(replace, this.#retryMs).unref()
        this.#retryMs = Math.min(this.#retryMs * 2, RETRY_MS.last)
      },
    )
    this.#commands = attaching
    return attaching
  }

  /** One that is still on its way is not given up, so that a frozen server never has two waiting. */
  #letGo(): void {
    const leaving = this.#commands
    leaving?.then(
      (client) => {
        if (this.#holds > 0 || this.#commands !== leaving) return
        this.#commands = null
        void this.detach(client)
      },
      () => {},
    )
  }
}
