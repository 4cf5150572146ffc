import { statSync } from 'node:fs'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import type { Keyboard, PaneAccess } from '#adapters/contract'
import { MIN_PANE, type PaneSize } from '#shared/pane'
import type { Exit } from '#shared/peer'
import { Serial } from '#shared/serial'
import { signalProcess } from '../processes/signal'
import { Clients } from './clients'
import type { Replies } from './control-client'
import { PaneKeyboard } from './input'
import { countLogged, hurryLog, LOG_FILE, startLog } from './log'
import { commandLine, type TmuxCommand } from './quote'
import { isGone, type TmuxServer } from './server'
import { buildSnapshot, captureCommands, type Snapshot } from './snapshot'
import {
  IDENTITY_FORMAT,
  PANE_FILE,
  type PaneIdentity,
  parseExit,
  parseIdentity,
  readExit,
  readIdentity,
  SESSION,
  SIZE_FILE,
} from './spawn'
import { PaneStream } from './stream'
import { watchFile, watchLog } from './watch'

const ESCAPE = 0x1b
/** Enter in both forms, and Ctrl+C, Ctrl+D and Ctrl+U. */
const LINE_ENDERS = [0x0d, 0x0a, 0x03, 0x04, 0x15]
const LIST_CLIENTS: TmuxCommand = ['list-clients', '-F', '#{client_control_mode}']
const LIST_PANES: TmuxCommand = ['list-panes', '-s', '-t', `=${SESSION}:`, '-F', IDENTITY_FORMAT]
const HEALTH_FORMAT = '#D #{pane_pipe} #{pane_dead} #{pane_dead_status},#{pane_dead_signal}'
const SIZE_NOTIFICATIONS = ['%client-detached', '%client-session-changed', '%layout-change']

const anyTerminal = (clients: Replies[number]): boolean =>
  clients.some((mode) => String(mode) === '0')

/**
 * The engine's hold on one peer's pane. While nobody uses it, that is no process: a connection that
 * closes with the server, and watches on the files that tmux writes. Once those show that something
 * is amiss, or cannot, a client stays attached and asks.
 */
export class TmuxPane implements PaneAccess {
  readonly server: TmuxServer
  readonly pid: number
  readonly stream: PaneStream
  /** Settles when the program ends or the server is lost, and never after `close`. */
  readonly exited: Promise<Exit>
  lastTypedAt = 0
  /** The owner's latest input through Muster left a line unsent. */
  midLine = false
  readonly #id: string
  readonly #dir: string
  readonly #keyboard: PaneKeyboard
  /** Orders input, and keeps attaching apart from pasting: together they can crash the server. */
  readonly #turns = new Serial()
  readonly #sizing = new Serial()
  readonly #serverPid: number
  readonly #tether: Socket
  readonly #clients: Clients
  /** Each ends a watch. */
  readonly #watches = new Set<() => void>()
  readonly #detachListeners = new Set<() => void>()
  #wantedSize: PaneSize | null = null
  /** Set while a terminal is attached, since only a client hears it leave. */
  #releaseTerminal: (() => void) | null = null
  #settle: (exit: Exit) => void = () => {}
  #wary = false
  #closed = false

  /** Fails if the server or the pane is not there. It starts no process if all is well. */
  static async open(server: TmuxServer, dir: string): Promise<TmuxPane> {
    const tether = await server.tether()
    try {
      const recorded = readIdentity(dir)
      const identity =
        recorded && signalProcess(recorded.pid, 0)
          ? recorded
          : parseIdentity(`${await server.run(LIST_PANES)}\n`)
      if (!identity) throw new Error('tmux has no pane for this peer')
      return new TmuxPane(server, dir, identity, tether)
    } catch (error) {
      tether.destroy()
      throw error
    }
  }

  private constructor(server: TmuxServer, dir: string, identity: PaneIdentity, tether: Socket) {
    const { id, pid, serverPid } = identity
    this.server = server
    this.pid = pid
    this.#id = id
    this.#dir = dir
    this.#serverPid = serverPid
    this.#tether = tether
    this.exited = new Promise((resolve) => {
      this.#settle = (exit) => this.#closed || resolve(exit)
    })
    this.#clients = new Clients(server, {
      notification: (name, rest) => this.#notified(name, rest),
      attached: () => this.#askHealth(),
      unreachable: () => this.#findOutWhy(),
    })
    this.#keyboard = new PaneKeyboard(id, join(dir, 'paste'), (...all) => this.#run(...all))
    this.stream = new PaneStream(id, {
      attach: (listener) => this.#turns.run(() => this.#clients.attachStream(listener)),
      detach: (client) => this.#clients.detach(client),
      sized: () => this.#sizing.run(() => {}),
    })
    tether.once('close', () => this.#checkHealth())
    this.#watch(() => watchFile(join(dir, PANE_FILE), () => this.#checkHealth()))
    this.#watch(() => watchFile(join(dir, SIZE_FILE), () => this.#settleSize().catch(() => {})))
    this.#checkHealth()
  }

  /** The owner's keys. They wait only for a paste or a delivery that is already under way. */
  type(keys: Uint8Array): Promise<void> {
    this.lastTypedAt = Date.now()
    // An escape sequence is an arrow, or a report of the focus or the mouse.
    if (keys[0] !== ESCAPE) this.midLine = !LINE_ENDERS.includes(keys.at(-1) ?? 0)
    const press = (): Promise<void> => this.#keyboard.press(keys)
    return this.#turns.idle ? press() : this.#turns.run(press)
  }

  paste(text: string): Promise<void> {
    this.lastTypedAt = Date.now()
    this.midLine = true
    return this.withKeyboard((keyboard) => keyboard.paste(text))
  }

  withKeyboard<T>(job: (keyboard: Keyboard) => Promise<T>): Promise<T> {
    return this.#turns.run(() => {
      // The job may wait to see what its keys have done.
      hurryLog(this.#dir)
      return job(this.#keyboard)
    })
  }

  screen(): Promise<string> {
    return this.#capture('-e')
  }

  text(): Promise<string> {
    return this.#capture()
  }

  async snapshot(history: number): Promise<Snapshot> {
    const captures = await this.#run(...captureCommands(this.#id, history))
    // A recording needs the log to be as far as the snapshot.
    hurryLog(this.#dir)
    return buildSnapshot(captures)
  }

  /** Changes with all that changes the screen. Null where the files cannot be trusted to show that. */
  revision(): string | null {
    if (this.#wary) return null
    const stats = [LOG_FILE, SIZE_FILE].map((name) =>
      statSync(join(this.#dir, name), { throwIfNoEntry: false }),
    )
    return [this.pid, ...stats.flatMap((one) => [one?.size, one?.mtimeMs])].join(' ')
  }

  /** Gives a function that tells roughly how many bytes the pane has written since this call. */
  countOutput(): () => number {
    return countLogged(this.#dir)
  }

  /** The signal is the pane's log. It is prompt at first, and batched if the output goes on. */
  onOutput(listener: () => void): () => void {
    const stop = this.#watch(() => watchLog(this.#dir, listener))
    hurryLog(this.#dir)
    return stop
  }

  /** Whether a terminal is attached, outside the window or in it. */
  async attached(): Promise<boolean> {
    const [clients = []] = await this.#run(LIST_CLIENTS)
    return anyTerminal(clients)
  }

  onDetach(listener: () => void): () => void {
    const release = this.#clients.hold()
    this.#detachListeners.add(listener)
    return () => {
      this.#detachListeners.delete(listener)
      release()
    }
  }

  /** Takes effect once no terminal is attached: while one is, the size is its own. */
  resize(size: PaneSize): Promise<void> {
    this.#wantedSize = size
    return this.#settleSize()
  }

  /** Lets go of the pane, which goes on running. The clients leave one after the other. */
  async close(): Promise<void> {
    this.#closed = true
    for (const stop of this.#watches) stop()
    this.#tether.destroy()
    this.stream.close()
    await this.#clients.close()
  }

  #notified(name: string, rest: string): void {
    if (SIZE_NOTIFICATIONS.includes(name)) this.#settleSize().catch(() => {})
    if (name === '%client-detached') for (const listener of this.#detachListeners) listener()
    if (name !== '%subscription-changed') return
    const report = rest.slice(rest.indexOf(' : ') + 3)
    if (report.startsWith(`${this.#id} `)) this.#noteHealth(report)
  }

  #checkHealth(): void {
    if (this.#closed) return
    this.#checkExit()
    if (!this.#tether.destroyed && readIdentity(this.#dir) && signalProcess(this.pid, 0)) return
    if (!this.#wary) this.#clients.hold()
    this.#wary = true
    this.#askHealth()
  }

  /** The subscription reports within a second what no file has told. */
  #askHealth(): void {
    // One that names the pane falls silent when the pane dies.
    const subscription = `health:%*:${HEALTH_FORMAT}`
    this.#run(
      ['display', '-p', '-t', this.#id, HEALTH_FORMAT],
      ['refresh-client', '-B', subscription],
    )
      .then(([report]) => this.#noteHealth(String(report)))
      .catch(() => {})
  }

  #noteHealth(report: string): void {
    const [id, logged, dead, ending = ''] = report.split(' ')
    if (id !== this.#id) this.#checkExit(parseExit('', Date.now()))
    // Dead with no status is an exit that tmux missed. Any child that ends makes it look again.
    else if (dead === '1' && ending === ',') this.#run(['run-shell', '-b', 'true']).catch(() => {})
    else if (dead === '1') this.#checkExit(parseExit(ending, Date.now()))
    else if (logged === '0') this.#restartLog()
  }

  /** tmux decides, because two reports can come before either is acted on. */
  #restartLog(): void {
    const needless = '#{||:#{pane_pipe},#{pane_dead}}'
    const start = startLog(this.#id, { dir: this.#dir, ended: PANE_FILE })
    const branches = [commandLine(['display', '-p', '']), commandLine(start)]
    this.#run(['if-shell', '-F', '-t', this.#id, needless, ...branches]).catch(() => {})
  }

  /** A client can fail for many reasons. Only tmux's own word makes that the end of the peer. */
  async #findOutWhy(): Promise<void> {
    const error = await this.server.run(LIST_PANES).then(
      () => null,
      (failure: unknown) => failure,
    )
    if (this.#closed || !isGone(error)) return
    // The server lives, and its socket has been deleted. This signal has it make another.
    if (!this.#tether.destroyed && /No such file/.test(String(error)))
      signalProcess(this.#serverPid, 'SIGUSR1')
    else this.#checkExit(parseExit('', Date.now()))
  }

  #checkExit(otherwise: Exit | null = null): void {
    const exit = readExit(this.#dir) ?? otherwise
    if (!exit) return
    hurryLog(this.#dir)
    this.#settle(exit)
  }

  #settleSize(): Promise<void> {
    return this.#sizing.run(async () => {
      const [clients = [], [size = ''] = []] = await this.#run(LIST_CLIENTS, [
        'display',
        '-p',
        '-t',
        this.#id,
        '#{window_width} #{window_height}',
      ])
      const [cols = 0, rows = 0] = String(size).split(' ').map(Number)
      this.#noteTerminal(anyTerminal(clients))
      const owned = (anyTerminal(clients) ? null : this.#wantedSize) ?? { cols, rows }
      const x = Math.max(owned.cols, MIN_PANE.cols)
      const y = Math.max(owned.rows, MIN_PANE.rows)
      if (x === cols && y === rows) return
      await this.#run(['resize-window', '-t', this.#id, '-x', String(x), '-y', String(y)])
    })
  }

  #noteTerminal(attached: boolean): void {
    const release = this.#releaseTerminal
    this.#releaseTerminal = attached ? this.#clients.hold() : null
    release?.()
  }

  async #capture(...flags: string[]): Promise<string> {
    const [lines = []] = await this.#run(['capture-pane', '-p', '-t', this.#id, ...flags])
    return lines.join('\n')
  }

  #run(...commands: TmuxCommand[]): Promise<Replies> {
    return this.#clients.run(...commands)
  }

  #watch(start: () => () => void): () => void {
    if (this.#closed) return () => {}
    const stop = start()
    this.#watches.add(stop)
    return () => {
      if (this.#watches.delete(stop)) stop()
    }
  }
}
