import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { OPTIONS_VARIABLE, type Options, STATE_VARIABLE } from '#adapters/routers/adapter'
import type { Peer } from '#shared/peer'
import { Client } from '#shared/protocol/client'
import { messageOf } from '#shared/refusal'
import { RouterOptions, type RouterReport } from '#shared/router'
import { type Environment, inheritable } from '../engine/environment/inherited'
import { type Home, resolveHome } from '../engine/home'
import { PEER_MARK } from '../engine/processes/table'
import { connectToEngine } from '../engine/server/socket-link'
import { FleetCopy } from '../fleet-copy'
import { log } from './log'

const RECONNECT_MS = 1000

/** One connection to the engine. */
interface Shift {
  engine: Client
  gone: AbortSignal
}

/**
 * What every built-in router stands on. It outlives engines: `shift` is said of each new connection
 * before any event flows, and `ready` once the fleet is known.
 */
export class Station extends EventEmitter<{ shift: [Shift]; ready: [Shift] }> {
  readonly home: Home
  readonly options: Options
  readonly stateDir: string
  /** For the owner's commands, which get neither its credential nor the marks of its runtime. */
  readonly commandEnv: Environment
  readonly fleet = new FleetCopy()
  readonly #id: string | undefined
  #shift: Shift | null = null
  #report: RouterReport | null = null

  constructor(env: NodeJS.ProcessEnv) {
    super()
    this.setMaxListeners(0)
    this.#id = env[PEER_MARK]
    this.home = resolveHome(env)
    this.options = RouterOptions.parse(JSON.parse(env[OPTIONS_VARIABLE] ?? '{}'))
    this.stateDir = env[STATE_VARIABLE] ?? ''
    this.commandEnv = inheritable(env)
  }

  get self(): Peer | undefined {
    return this.fleet.peers.find(({ id }) => id === this.#id)
  }

  /** Null while there is no engine. */
  get engine(): Client | null {
    return this.#shift?.engine ?? null
  }

  async untilConnected(): Promise<Client> {
    while (!this.#shift) await once(this, 'ready')
    return this.#shift.engine
  }

  /** Shown beside the router's name, by this engine and each later one. */
  report(report: RouterReport): void {
    if (report.detail !== this.#report?.detail) log(report.detail)
    this.#report = report
    this.engine?.call('router.report', report).catch(() => {})
  }

  async stayConnected(): Promise<never> {
    for (let lost = false; ; await sleep(RECONNECT_MS)) {
      try {
        const engine = new Client(await connectToEngine(this.home))
        if (lost) log('The engine is back.')
        lost = false
        await this.#work(engine)
        log('Waiting for the engine, which has ended.')
      } catch (error) {
        if (!lost) log(`Waiting for the engine. ${messageOf(error)}`)
      }
      lost = true
    }
  }

  async #work(engine: Client): Promise<void> {
    const ending = new AbortController()
    const shift = { engine, gone: ending.signal }
    try {
      this.emit('shift', shift)
      await this.fleet.follow(engine)
      this.#shift = shift
      this.emit('ready', shift)
      if (this.#report) this.report(this.#report)
      await engine.closed
    } finally {
      this.#shift = null
      ending.abort()
      engine.close()
    }
  }
}
