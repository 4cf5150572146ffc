import { type FSWatcher, watch } from 'node:fs'
import { join } from 'node:path'
import type { Keyboard, PaneAccess } from '#adapters/contract'
import { MIN_PANE, type PaneSize } from '#shared/pane'
import type { Exit } from '#shared/peer'
import { Serial } from '#shared/serial'
import { ControlClient, type Replies } from './control-client'
import { PaneKeyboard } from './input'
import type { TmuxCommand } from './quote'
import type { TmuxServer } from './server'
import { buildSnapshot, captureCommands, type Snapshot } from './snapshot'
import { EXIT_FILE, LOG_FILE, parseExit, readExit, SESSION } from './spawn'
import { PaneStream } from './stream'

const ESCAPE = 0x1b
/** Enter in both forms, and Ctrl+C, Ctrl+D and Ctrl+U. */
const LINE_ENDERS = [0x0d, 0x0a, 0x03, 0x04, 0x15]
const LIST_CLIENTS: TmuxCommand = ['list-clients', '-F', '#{client_control_mode}']
const SIZE_NOTIFICATIONS = ['%client-detached', '%client-session-changed', '%layout-change']

const anyTerminal = (clients: Replies[number]): boolean =>
  clients.some((mode) => String(mode) === '0')

/**
 * The engine's hold on one peer's pane, through two control clients: one for commands, which gets
 * no output, and the stream's. With both, a host that stops reading never blocks the program.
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
  readonly #watchers = new Set<FSWatcher>()
  readonly #detachListeners = new Set<() => void>()
  #commands: Promise<ControlClient>
  #wantedSize: PaneSize | null = null
  #settle: (exit: Exit) => void = () => {}
  #closed = false

  /** Fails if the server or the pane is not there. */
  static async open(server: TmuxServer, dir: string): Promise<TmuxPane> {
    const panes = await server.run([
      'list-panes',
      '-s',
      '-t',
      `=${SESSION}:`,
      '-F',
      '#D #{pane_pid}',
    ])
    // An attached owner may have made more panes; the peer's is the oldest.
    const [first] = [...panes.matchAll(/^%(\d+) (\d+)$/gm)].sort(
      (a, b) => Number(a[1]) - Number(b[1]),
    )
    if (!first) throw new Error('tmux has no pane for this peer')
    const pane = new TmuxPane(server, dir, `%${first[1]}`, Number(first[2]))
    await pane.#commands.catch(async (error: unknown) => {
      await pane.close()
      throw error
    })
    return pane
  }

  private constructor(server: TmuxServer, dir: string, id: string, pid: number) {
    this.server = server
    this.pid = pid
    this.#id = id
    this.#dir = dir
    this.exited = new Promise((resolve) => {
      this.#settle = (exit) => this.#closed || resolve(exit)
    })
    this.#keyboard = new PaneKeyboard(id, join(dir, 'paste'), (...all) => this.#run(...all))
    this.stream = new PaneStream(id, (listener) =>
      this.#turns.run(() => ControlClient.attach(server, SESSION, 'pause-after=1', listener)),
    )
    this.#watchFile(EXIT_FILE, () => this.#checkExit())
    this.#checkExit()
    this.#commands = this.#connect()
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
    return this.#turns.run(() => job(this.#keyboard))
  }

  screen(): Promise<string> {
    return this.#capture('-e')
  }

  text(): Promise<string> {
    return this.#capture()
  }

  async snapshot(history: number): Promise<Snapshot> {
    return buildSnapshot(await this.#run(...captureCommands(this.#id, history)))
  }

  /** A paused pane sends nothing to its clients, so the signal is its log. */
  onOutput(listener: () => void): () => void {
    return this.#watchFile(LOG_FILE, listener)
  }

  /** Whether a terminal is attached, outside the window or in it. */
  async attached(): Promise<boolean> {
    const [clients = []] = await this.#run(LIST_CLIENTS)
    return anyTerminal(clients)
  }

  onDetach(listener: () => void): () => void {
    this.#detachListeners.add(listener)
    return () => this.#detachListeners.delete(listener)
  }

  /** Takes effect once no terminal is attached: while one is, the size is its own. */
  resize(size: PaneSize): Promise<void> {
    this.#wantedSize = size
    return this.#settleSize()
  }

  /** Lets go of the pane, which goes on running. The clients leave one after the other. */
  async close(): Promise<void> {
    this.#closed = true
    for (const watcher of this.#watchers) watcher.close()
    await this.stream.close()
    await this.#commands.then((client) => client.close()).catch(() => {})
  }

  async #connect(): Promise<ControlClient> {
    const client = await ControlClient.attach(this.server, SESSION, 'no-output', {
      notification: (name, rest) => this.#notified(name, rest),
    })
    client.closed.then(() => {
      if (this.#closed) return
      this.#commands = this.#connect()
      this.#commands.catch(() => this.#checkExit(parseExit('', Date.now())))
    })
    // The exit record is quicker. This reports within a second if it cannot be written.
    const format = '#{pane_dead} #{pane_dead_status},#{pane_dead_signal}'
    client.send([['refresh-client', '-B', `exit:${this.#id}:${format}`]], () => {})
    client.send([['display', '-p', '-t', this.#id, format]], (result) =>
      this.#noteDeath(String(result)),
    )
    return client
  }

  #notified(name: string, rest: string): void {
    if (SIZE_NOTIFICATIONS.includes(name)) this.#settleSize().catch(() => {})
    if (name === '%client-detached') for (const listener of this.#detachListeners) listener()
    if (name === '%subscription-changed') this.#noteDeath(rest.slice(rest.indexOf(' : ') + 3))
  }

  #noteDeath(report: string): void {
    const dead = /^1 (\d*,\w*)$/.exec(report)?.[1]
    // Dead with no status is an exit that tmux missed. Any child that ends makes it look again.
    if (dead === ',') this.#run(['run-shell', '-b', 'true']).catch(() => {})
    else if (dead) this.#checkExit(parseExit(dead, Date.now()))
  }

  #checkExit(otherwise: Exit | null = null): void {
    const exit = readExit(this.#dir) ?? otherwise
    if (exit) this.#settle(exit)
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
      const owned = (anyTerminal(clients) ? null : this.#wantedSize) ?? { cols, rows }
      const x = Math.max(owned.cols, MIN_PANE.cols)
      const y = Math.max(owned.rows, MIN_PANE.rows)
      if (x === cols && y === rows) return
      await this.#run(['resize-window', '-t', this.#id, '-x', String(x), '-y', String(y)])
    })
  }

  async #capture(...flags: string[]): Promise<string> {
    const [lines = []] = await this.#run(['capture-pane', '-p', '-t', this.#id, ...flags])
    return lines.join('\n')
  }

  async #run(...commands: TmuxCommand[]): Promise<Replies> {
    return (await this.#commands).run(...commands)
  }

  #watchFile(name: string, listener: () => void): () => void {
    if (this.#closed) return () => {}
    // The log is rotated and the exit record is yet to come, so the watch is on their folder.
    const watcher = watch(this.#dir, (_, changed) => changed === name && listener())
    this.#watchers.add(watcher.on('error', () => {}))
    return () => {
      this.#watchers.delete(watcher)
      watcher.close()
    }
  }
}
