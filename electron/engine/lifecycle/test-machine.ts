import { EventEmitter } from 'node:events'
import { vi } from 'vitest'
import type { SessionEvent } from '#adapters/contract'
import { type Activity, DEFAULT_CONFIG, type Exit, type PeerConfig } from '#shared/peer'
import { DEFAULT_SETTINGS, type Settings } from '#shared/settings'
import { Fleet } from '../fleet/fleet'
import { Feed } from '../panes/feed'
import type { SettingsFile } from '../settings/settings-file'
import { openDatabase } from '../store/database'
import type { TmuxPane } from '../tmux/pane'
import { followConversations } from './conversation'
import type { Driver } from './driver'
import { IdleSleep } from './idle-sleep'
import { Lifecycle } from './lifecycle'
import type { Remains } from './outcome'
import { type Run, Runs } from './runs'
import { onceReady } from './turns'

interface FakeProcess {
  pid: number
  session: string
  ready: boolean
  activity: Activity
  draft: boolean
  exit: Exit | null
}

function complain(text: string): never {
  throw new Error(text)
}

/** Stands in for `Driver`, over the processes of a `TestMachine`. */
class FakeDriver extends EventEmitter {
  readonly #machine: TestMachine

  constructor(machine: TestMachine) {
    super()
    this.#machine = machine
  }

  async check(): Promise<void> {}
  async lookLast(): Promise<void> {}
  async erase(): Promise<void> {}

  async launch(peer: string): Promise<void> {
    const { fleet, processes, doubled } = this.#machine
    if (processes.has(peer)) doubled.push(peer)
    const { vitals, conversation } = fleet.get(peer)
    const pid = ++this.#machine.launches
    const session = vitals.fresh || !conversation ? `session-${pid}` : conversation.id
    processes.set(peer, {
      pid,
      session,
      ready: false,
      activity: 'unknown',
      draft: false,
      exit: null,
    })
    this.#hold(peer)
  }

  async reopen(peer: string): Promise<Remains | null> {
    const process = this.#machine.processes.get(peer)
    if (!process) return { exit: null, screen: '', explanation: null }
    const run = this.#hold(peer)
    if (process.exit) this.emit('exited', run, process.exit)
    return null
  }

  async collect(run: Run, exit: Exit): Promise<Remains> {
    await this.terminate(run.peer)
    return { exit, screen: 'last words', explanation: null }
  }

  async terminate(peer: string): Promise<void> {
    const { runs, processes, slowToEnd } = this.#machine
    const run = runs.find(peer)
    if (run) runs.release(run)
    await slowToEnd
    processes.delete(peer)
  }

  async letGo(run: Run): Promise<void> {
    this.#machine.runs.release(run)
  }

  #hold(peer: string): Run {
    const { runs, output } = this.#machine
    const process = this.#machine.processOf(peer)
    const pane: Partial<TmuxPane> = {
      lastTypedAt: 0,
      attached: async () => false,
      onDetach: () => () => {},
      onOutput(listener) {
        output.on(peer, listener)
        return () => output.off(peer, listener)
      },
    }
    const run: Run = {
      peer,
      launch: String(process.pid),
      pane: pane as TmuxPane,
      session: {
        controls: {},
        unsaved: async () => (process.draft ? 'a draft' : null),
        close() {},
      },
      holding: new AbortController(),
    }
    runs.add(run)
    this.#machine.show(peer, process.activity)
    return run
  }
}

/** A machine on fake timers: processes and a database that outlast the real engines run on it. */
export class TestMachine {
  readonly processes = new Map<string, FakeProcess>()
  /** The peers that were launched while they had a process. */
  readonly doubled: string[] = []
  readonly database = openDatabase(':memory:')
  readonly feed = new Feed(() => null)
  readonly output = new EventEmitter()
  launches = 0
  /** Processes end once this settles. */
  slowToEnd: Promise<void> | null = null
  fleet!: Fleet
  runs!: Runs
  lifecycle!: Lifecycle
  readonly #settings = Object.assign(new EventEmitter(), { current: { ...DEFAULT_SETTINGS } })
  #driver = new FakeDriver(this)

  /** The engine before it, if any, ends as in a crash. */
  async startEngine(): Promise<void> {
    // To clear the timers also resets the clock.
    const now = Date.now()
    vi.clearAllTimers().setSystemTime(now)
    for (const emitter of [this.output, this.#settings]) emitter.removeAllListeners()
    this.fleet = new Fleet(this.database, complain)
    this.runs = new Runs()
    this.#driver = new FakeDriver(this)
    const parts = {
      fleet: this.fleet,
      runs: this.runs,
      settings: this.#settings as unknown as SettingsFile,
      driver: this.#driver as unknown as Driver,
      disk: { full: false, look() {}, report: () => false, require() {} },
      notify: complain,
    }
    this.lifecycle = new Lifecycle(parts)
    followConversations(this.fleet, this.runs)
    new IdleSleep({
      ...parts,
      lifecycle: this.lifecycle,
      feedOf: () => this.feed,
      mailOf: () => 'none',
    })
    await this.lifecycle.reattach()
    await this.pass(0)
    this.lifecycle.begin()
    await this.pass(0)
  }

  add(config: Pick<PeerConfig, 'name' | 'runtime'> & Partial<PeerConfig>): string {
    return this.fleet.add({
      config: { ...DEFAULT_CONFIG, cwd: '/', ...config },
      env: {},
      conversation: null,
    })
  }

  change(settings: Partial<Settings>): void {
    this.#settings.emit('changed', Object.assign(this.#settings.current, settings))
  }

  async pass(ms: number): Promise<void> {
    await vi.advanceTimersByTimeAsync(ms)
  }

  processOf(peer: string): FakeProcess {
    return this.processes.get(peer) ?? complain('It has no process.')
  }

  report(peer: string, event: SessionEvent): void {
    this.runs.emit('event', this.runs.require(this.fleet.get(peer)), event)
  }

  show(peer: string, activity: Activity): void {
    const { pid, ready } = Object.assign(this.processOf(peer), { activity })
    this.fleet.update(peer, {
      status: { state: ready ? 'live' : 'starting', pid, activity, detail: null },
    })
    this.report(peer, { type: 'activity', activity, detail: null })
  }

  becomeReady(peer: string): void {
    const { session } = Object.assign(this.processOf(peer), { ready: true })
    this.report(peer, {
      type: 'conversation',
      conversation: { id: session, used: true, transcript: null },
    })
    this.fleet.update(peer, { vitals: onceReady(this.fleet.get(peer).vitals, Date.now()) })
    this.show(peer, 'idle')
  }

  /** With `seen` false, no engine runs to see it. */
  exit(peer: string, how: Partial<Exit>, seen = true): void {
    const exit = { at: Date.now(), status: null, signal: null, ...how }
    this.processOf(peer).exit = exit
    if (seen) this.#driver.emit('exited', this.runs.find(peer), exit)
  }
}
