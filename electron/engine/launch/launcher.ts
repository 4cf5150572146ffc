import { existsSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { Conversation, LaunchFacts, LaunchPrompt, Program } from '#adapters/contract'
import { adapterFor } from '#adapters/registry'
import type { PaneSize } from '#shared/pane'
import type { Preflight } from '#shared/preflight'
import { Refusal } from '#shared/refusal'
import { routerProgram } from '../build'
import type { Environment } from '../environment/inherited'
import type { LoginEnvironment } from '../environment/login'
import { findProgram, searchPath } from '../environment/programs'
import { checkFolder } from '../fleet/checks'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { Home } from '../home'
import { expandTilde } from '../home-root'
import { bridgeCommand, installBridge } from '../mcp/bridge'
import { offeredTo } from '../mcp/offered'
import { ProcessTree } from '../processes/tree'
import { locateBinary, runtimeEnvironment } from '../runtimes/binaries'
import { HOOK_PATH } from '../server/wire'
import type { SettingsFile } from '../settings/settings-file'
import { findTmux } from '../tmux/install'
import { TmuxPane } from '../tmux/pane'
import { isGone, TmuxServer } from '../tmux/server'
import { spawnPane, spawnService, unbindSuspend } from '../tmux/spawn'
import { identity, launchScript, marks, peerEnvironment } from './environment'
import { preflightOf } from './preflight'

const SERVER_PID_FILE = 'tmux.pid'

interface LaunchRequest {
  record: PeerRecord
  conversation: Conversation | null
  prompt: LaunchPrompt
  token: string
  size: PaneSize
}

/** Starts a peer's processes, in the same way for every runtime. Whether to is not decided here. */
export class Launcher {
  readonly #home: Home
  readonly #settings: SettingsFile
  readonly #fleet: Fleet

  constructor(home: Home, settings: SettingsFile, fleet: Fleet) {
    this.#fleet = fleet
    this.#home = home
    this.#settings = settings
  }

  /** What `launch` would run, or why it could not. It changes nothing. */
  async preflight(record: PeerRecord, prompt: LaunchPrompt): Promise<Omit<Preflight, 'worktree'>> {
    const login = await runtimeEnvironment()
    const { conversation } = record
    const facts = this.#facts({ record, conversation, prompt, token: '<token>' }, login)
    const program = adapterFor(record.config.runtime).preview(facts)
    const env = this.#environment(record, facts, program)
    return preflightOf(record, { ...program, env }, login.env)
  }

  async launch({ size, ...request }: LaunchRequest): Promise<TmuxPane> {
    const { record } = request
    const { config } = record
    const adapter = adapterFor(config.runtime)
    checkFolder(config.cwd)
    const [login, server] = await Promise.all([runtimeEnvironment(), this.#server(record.id)])
    const facts = this.#facts(request, login)
    const { dir } = facts
    // The search for what is left reads every process of the machine.
    if (!this.#isClear(record.id)) await this.clear(record.id)
    await rm(dir, { recursive: true, force: true })
    await mkdir(dir, { recursive: true, mode: 0o700 })
    this.#home.prepare()

    const startServer = async (): Promise<void> => {
      const pid = await server.start(marks(record, this.#home.root))
      await writeFile(join(dir, SERVER_PID_FILE), `${pid}\n`)
      // It would wait for an `fg` that no shell is there to give.
      if (adapter.runtime.kind !== 'program') await unbindSuspend(server)
    }
    const script = async (name: string, program: Program): Promise<string[]> => {
      const path = join(dir, `${name}.start`)
      const complete = this.#environment(record, facts, program)
      await writeFile(path, launchScript(config.cwd, program.argv, complete), { mode: 0o600 })
      return ['/usr/bin/env', '-i', '/bin/sh', path]
    }
    const writeFiles = async (): Promise<string[]> => {
      await Promise.all([
        writeFile(facts.prompt.file, facts.prompt.text),
        installBridge(facts, offeredTo(record, this.#fleet, this.#home)),
      ])
      const program = await adapter.plan({
        ...facts,
        async startService(name, service) {
          await started
          await spawnService(server, name, await script(name, service))
        },
      })
      return script('pane', program)
    }
    const started = startServer()
    const written = writeFiles()
    // Whichever fails, the other is over before the caller clears up.
    await Promise.allSettled([started, written])
    await started
    await spawnPane(server, { argv: await written, size, dir })
    return TmuxPane.open(server, dir)
  }

  /** The pane of a launch that an earlier engine made. Null if its server is gone. */
  async reopen(peer: string): Promise<TmuxPane | null> {
    const server = await this.#server(peer)
    try {
      return await TmuxPane.open(server, this.#home.launchDir(peer))
    } catch (error) {
      if (isGone(error)) return null
      throw error
    }
  }

  /** Ends whatever is left of the peer's processes, a stale tmux server included. */
  async clear(peer: string, tree = new ProcessTree(peer)): Promise<void> {
    await tree.end()
    await rm(this.#home.tmuxSocket(peer), { force: true })
    await rm(this.#home.serviceSocket(peer), { force: true })
    await rm(join(this.#home.launchDir(peer), SERVER_PID_FILE), { force: true })
  }

  /** Refuses a launch that is known not to work. */
  #facts(request: Omit<LaunchRequest, 'size'>, login: LoginEnvironment): LaunchFacts {
    const { record, conversation, prompt, token } = request
    const { config, id } = record
    const adapter = adapterFor(config.runtime)
    if (config.approval === 'yolo' && adapter.runtime.yoloRefusal) {
      throw new Refusal('failed', adapter.runtime.yoloRefusal)
    }
    const env = peerEnvironment(login.env, record)
    adapter.checkSurroundings?.(config, env)
    const require = (program: string): string => requireProgram(program, config.cwd, env)
    const builtIn = adapter.runtime.router && !config.binary ? routerProgram(config.runtime) : null
    const executable = adapter.binary
      ? locateBinary(adapter.binary, this.#settings.current.binaries[config.runtime], login)
      : require(builtIn?.argv[0] ?? config.binary ?? config.args[0] ?? '')
    // A program is not given the tools, so it must start where there is no curl.
    const curl = adapter.runtime.kind === 'agent' ? require('curl') : 'curl'
    const dir = this.#home.launchDir(id)
    const socket = this.#home.engineSocket
    return {
      config,
      executable,
      builtIn,
      env,
      conversation,
      dir,
      require,
      stateDir: join(this.#home.peerDir(id), 'state'),
      prompt: { ...prompt, file: this.#home.launchedPrompt(id) },
      hooks: { socket, url: `http://muster${HOOK_PATH}`, token },
      mailServer: bridgeCommand(dir, curl, socket),
      attachments: join(this.#home.attachments, id),
      serviceSocket: this.#home.serviceSocket(id),
    }
  }

  #environment(record: PeerRecord, { env, hooks }: LaunchFacts, program: Program): Environment {
    return { ...env, ...program.env, ...identity(record, this.#home.root, hooks.token) }
  }

  /** A launch begins by making one of these, and `clear` removes them last. */
  #isClear(peer: string): boolean {
    const pidFile = join(this.#home.launchDir(peer), SERVER_PID_FILE)
    return ![this.#home.tmuxSocket(peer), pidFile].some(existsSync)
  }

  async #server(peer: string): Promise<TmuxServer> {
    return new TmuxServer((await findTmux()).path, this.#home.tmuxSocket(peer))
  }
}

/** Refuses now what the peer's environment would have refused at its start. */
export async function checkSurroundings(record: PeerRecord): Promise<void> {
  const env = peerEnvironment((await runtimeEnvironment()).env, record)
  adapterFor(record.config.runtime).checkSurroundings?.(record.config, env)
}

function requireProgram(program: string, cwd: string, env: Environment): string {
  const isPath = program.includes('/')
  const path = findProgram(isPath ? resolve(cwd, expandTilde(program)) : program, env)
  if (path) return path
  const where = isPath ? `or not executable, from ${cwd}` : `in ${searchPath(env).join(', ')}`
  throw new Refusal(
    'not-found',
    `${program} is not found ${where}. Install it, or correct its name.`,
  )
}
