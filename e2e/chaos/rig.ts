import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { _electron } from '@playwright/test'
import type { Client } from '#shared/protocol/client'
import type { CommandName, Params, Result } from '#shared/protocol/commands'
import { shellLine } from '#shared/shell'
import { type Home, resolveHome } from '../../electron/engine/home'
import { windowOf } from '../harness/devtools'
import { appCommand } from '../harness/installation'
import type { Running, Sandbox } from '../harness/sandbox'
import { AppWindow, loadedWindowOf } from '../harness/window'
import { callEngine } from '../harness/window-peers'
import { connectAsOwner } from '../world/engine'
import { type Counted, classify, sight } from './census'
import { soFar } from './checks'
import type { Host, Launch, Member, Stage } from './fault'
import { PATIENCE_MS, UNUSABLE, until } from './patience'

/** Room for every peer's tile and the cards, since a tile that is off screen has no terminal. */
const WINDOW = { width: 1900, height: 1180 }

/** The window and the engine of one sandbox, and the ways to reach them and their tmux servers. */
export class Rig implements Stage {
  host: Host = 'window'
  peers: Member[] = []
  processes: Counted[] = []
  /** What every window and engine has printed. */
  log = ''
  readonly #home: Home
  readonly #launch: Required<Launch>
  /** What the faults have started for themselves. */
  readonly #props: number[]
  #window: AppWindow | null = null
  #serve: Running | null = null

  constructor(
    readonly sandbox: Sandbox,
    launches: Launch[],
  ) {
    this.#home = resolveHome(sandbox.env)
    this.#props = sandbox.pids()
    const preloads = launches.flatMap(({ env }) => env?.LD_PRELOAD ?? [])
    this.#launch = {
      env: Object.assign({}, ...launches.map(({ env }) => env)),
      prefix: launches.flatMap(({ prefix }) => prefix ?? []),
    }
    if (preloads.length > 0) this.#launch.env.LD_PRELOAD = preloads.join(':')
  }

  get window(): AppWindow {
    if (!this.#window) throw new Error('No window is open.')
    return this.#window
  }

  enginePid(): number {
    return Number.parseInt(readFileSync(this.#home.runFile('engine.pid'), 'utf8'), 10)
  }

  connect(): Promise<Client> {
    return connectAsOwner(this.sandbox.env)
  }

  call<N extends CommandName>(name: N, params: Params<N>): Promise<Result<N>> {
    return callEngine(this.sandbox, name, params)
  }

  /** Brings about this host, with a window open. False if that was so already. */
  async seat(host: Host): Promise<boolean> {
    const now = this.#window && (await this.call('engine.info', {})).host
    this.host = host
    if (now === host) return false
    if (host === 'serve') {
      // A quit would leave a background engine in the way.
      if (now === 'window') await this.closeWindow('kill')
      else if (now) await this.#endEngineAndWindow()
      await this.#startServe()
    } else if (now) {
      await this.call('engine.shutdown', {})
    }
    if (!this.#window) await this.openWindow()
    await this.#untilHostedBy(host)
    return true
  }

  async closeWindow(how: 'quit' | 'kill'): Promise<void> {
    const { window } = this
    this.#window = null
    await window[how]()
  }

  async openWindow(): Promise<void> {
    const { sandbox } = this
    const { program, args } = appCommand()
    const app = await _electron.launch({
      executablePath: this.#wrapped('app', program),
      args,
      cwd: sandbox.home,
      env: { ...sandbox.env, ...this.#launch.env },
      colorScheme: null,
      timeout: PATIENCE_MS,
    })
    sandbox.adopt(app.process().pid)
    this.#keepOutput(app.process().stderr)
    this.#window = await loadedWindowOf(app, PATIENCE_MS)
    await this.#window.resize(WINDOW.width, WINDOW.height)
    await until(() => this.call('engine.info', {}).then(() => []))
  }

  async findPage(): Promise<void> {
    this.#window = new AppWindow(this.window.app, await windowOf(this.sandbox.musterHome))
  }

  /** Notes what runs now. Electron overwrites its environment, so only this marks its orphans. */
  survey(): Counted[] {
    const known = new Set(this.processes.map(({ pid }) => pid))
    const roots = new Map(this.peers.map(({ id, name }) => [this.#tmuxPid(id), name]))
    for (const pid of this.#props) roots.set(pid, 'rig')
    if (this.#window) roots.set(this.#window.pid, 'window')
    // A background engine has no launcher above it.
    for (const pid of [this.#serve?.child.pid, this.enginePid()]) {
      if (pid && !roots.has(pid)) roots.set(pid, 'serve')
    }
    this.processes = classify(sight(this.sandbox), roots)
    for (const { pid, owner } of this.processes) {
      if (owner && !known.has(pid)) this.sandbox.adopt(pid)
    }
    return this.processes
  }

  /** The rows of a peer's pane, from tmux and behind the engine's back. */
  async capture({ id }: Member): Promise<string[]> {
    const args = ['-u', '-S', this.#home.tmuxSocket(id), 'capture-pane', '-p', '-t', '=peer:']
    const { code, stdout, stderr } = await this.sandbox.run('tmux', args)
    if (code !== 0) throw new Error(`tmux: ${stderr.trim()}`)
    return stdout.replace(/\n$/, '').split('\n')
  }

  async #endEngineAndWindow(): Promise<void> {
    await this.closeWindow('kill')
    await this.call('engine.shutdown', {})
  }

  async #startServe(): Promise<void> {
    const { sandbox } = this
    const node = this.#wrapped('serve', process.execPath)
    this.#serve = sandbox.spawn(node, [sandbox.cli, 'serve'], { env: this.#launch.env })
    this.#keepOutput(this.#serve.child.stderr)
    await this.#untilHostedBy('serve')
  }

  #untilHostedBy(wanted: Host): Promise<void> {
    return until(async () => {
      const { host } = await this.call('engine.info', {})
      return host === wanted ? [] : [soFar(UNUSABLE, `the engine's host is ${host}, not ${wanted}`)]
    })
  }

  /** Playwright puts its own arguments first, so a prefix needs a script. */
  #wrapped(name: string, program: string): string {
    const { prefix } = this.#launch
    if (prefix.length === 0) return program
    const script = join(this.sandbox.root, `${name}.sh`)
    writeFileSync(script, `#!/bin/sh\nexec ${shellLine([...prefix, program])} "$@"\n`, {
      mode: 0o755,
    })
    return script
  }

  #keepOutput(stream: NodeJS.ReadableStream | null): void {
    stream?.on('data', (text) => {
      this.log += String(text)
    })
  }

  #tmuxPid(peer: string): number {
    try {
      return Number(readFileSync(join(this.#home.launchDir(peer), 'tmux.pid'), 'utf8'))
    } catch {
      // It is between two launches.
      return -1
    }
  }
}
