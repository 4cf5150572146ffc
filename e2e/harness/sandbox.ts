import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { statusOf } from '../../scripts/setup/programs.mjs'
import type { ScriptedModel } from '../model'
import { claudeConfigDir, trustFolder } from '../world/claude-config'
import { displayVariables, type Environment, furnish } from '../world/environment'
import { signal, untilEnded } from '../world/processes'
import { createRepository, type Files } from '../world/repository'
import { Scratch } from '../world/scratch'
import {
  appCommand,
  checkout,
  hostInstallation,
  type Installation,
  publicCopy,
} from './installation'

interface RunOptions {
  input?: string | Uint8Array
  /** Added to the sandbox's environment. `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv
  cwd?: string
}

export interface Outcome {
  /** The exit status, or 128 plus the number of the signal. */
  code: number
  stdout: string
  stderr: string
}

export interface Running {
  child: ChildProcessWithoutNullStreams
  /** What it has printed so far. */
  output: { stdout: string; stderr: string }
  ended: Promise<Outcome>
}

interface Engine {
  /** Of the engine itself, which `muster serve` runs as its child. */
  pid: number
  /** Settles when `muster serve` has exited. */
  ended: Promise<Outcome>
  stop(): Promise<Outcome>
  /** As in a crash: the engine gets no chance to tidy up. */
  kill(): Promise<Outcome>
}

const NOBODY = { uid: 65534, gid: 65534 }
const PUBLIC_COPY = 'installation'
const RETRY_MS = 50

/** One test's private machine: a home, a fleet, a model, and nothing of the user's. */
export class Sandbox {
  readonly root: string
  readonly home: string
  readonly musterHome: string
  readonly claudeConfigDir: string
  /** The whole environment for anything that a test starts. */
  readonly env: Environment
  readonly #scratch = Scratch.create('muster-test-')
  readonly #installation: Installation
  readonly #user: typeof NOBODY | undefined
  readonly #guests: Sandbox[] = []
  readonly #engines: Running[] = []
  #muster: [program: string, ...args: string[]]

  constructor(
    readonly model: ScriptedModel,
    user?: typeof NOBODY,
    installation = checkout(),
  ) {
    this.root = this.#scratch.root
    this.home = this.#scratch.home
    this.musterHome = this.#scratch.musterHome
    this.claudeConfigDir = claudeConfigDir(this.home)
    this.#user = user
    this.#installation = user ? publicCopy(join(this.root, PUBLIC_COPY)) : installation
    this.env = { ...furnish(this.#scratch, this.#installation, model.url), ...displayVariables() }
    this.#muster = [this.#installation.node, this.cli]
    this.#handOver()
  }

  /** A git repository with one commit. Claude asks whether to trust it unless `trusted` is set. */
  repo(name: string, options: { files?: Files; trusted?: boolean } = {}): string {
    const folder = join(this.root, 'work', name)
    createRepository(folder, options.files ?? { 'README.md': `# ${name}\n` }, this.env)
    if (options.trusted) trustFolder(this.home, folder)
    this.#handOver()
    return folder
  }

  /** Starts any program inside the sandbox, with its input left open. */
  spawn(program: string, args: string[], options: Omit<RunOptions, 'input'> = {}): Running {
    const env = { ...this.env, ...options.env }
    const child = spawn(program, args, { cwd: options.cwd ?? this.home, env, ...this.#user })
    this.adopt(child.pid)
    const output = { stdout: '', stderr: '' }
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        output[stream] += text
      })
    }
    // A program may exit without reading its input.
    child.stdin.on('error', () => {})
    return { child, output, ended: statusOf(child).then((code) => ({ code, ...output })) }
  }

  run(program: string, args: string[], options: RunOptions = {}): Promise<Outcome> {
    const { child, ended } = this.spawn(program, args, options)
    child.stdin.end(options.input)
    return ended
  }

  /** The path of the built CLI. */
  get cli(): string {
    return join(this.#installation.app, 'dist', 'cli.js')
  }

  muster(args: string[], options?: RunOptions): Promise<Outcome> {
    const [program, ...first] = this.#muster
    return this.run(program, [...first, ...args], options)
  }

  /** From now on `muster` is this installed program, which has to find an Electron by itself. */
  useInstalled(program: string): void {
    this.#muster = [program]
    delete this.env.ELECTRON_OVERRIDE_DIST_PATH
  }

  /** Runs a data command with `--json`, and throws unless it succeeds. */
  async json<T = unknown>(args: string[], options?: RunOptions): Promise<T> {
    const end = args.includes('--') ? args.indexOf('--') : args.length
    const flagged = args.includes('--json') ? args : args.toSpliced(end, 0, '--json')
    const { code, stdout, stderr } = await this.muster(flagged, options)
    if (code !== 0) throw new Error(`muster ${args.join(' ')} exited with ${code}: ${stderr}`)
    return JSON.parse(stdout)
  }

  /** Starts `muster serve` and waits until it answers. */
  async serve(options: Pick<RunOptions, 'env'> = {}): Promise<Engine> {
    const [program, ...first] = this.#muster
    const running = this.spawn(program, [...first, 'serve'], options)
    const { child, output, ended } = running
    this.#engines.push(running)
    // It prints a line once it listens, and asking before that would only slow it down.
    await Promise.race([once(child.stdout, 'data'), ended])
    while ((await this.muster(['ls'], options)).code !== 0) {
      if (child.exitCode !== null || child.signalCode !== null) {
        throw new Error(`muster serve ended before it answered: ${output.stderr}`)
      }
      await sleep(RETRY_MS)
    }
    const home = options.env?.MUSTER_HOME ?? this.musterHome
    const pid = Number.parseInt(readFileSync(join(home, 'run', 'engine.pid'), 'utf8'), 10)
    const end = async (name: NodeJS.Signals): Promise<Outcome> => {
      signal(pid, name)
      await untilEnded(pid)
      return ended
    }
    return { pid, ended, stop: () => end('SIGTERM'), kill: () => end('SIGKILL') }
  }

  /** The app as this sandbox's user, which Playwright cannot launch. `windowOf` gives its page. */
  spawnApp(): Running {
    const { program, args } = appCommand(this.#installation)
    return this.spawn(program, ['--remote-debugging-port=0', ...args])
  }

  /** A sandbox whose programs do not run as root: this one, or else a new one on the same model. */
  unprivileged(): Sandbox {
    if (this.#user || process.getuid?.() !== 0) return this
    const guest = new Sandbox(this.model, NOBODY)
    this.#guests.push(guest)
    return guest
  }

  /** A second machine on the same model, which ends with this one. */
  another(): Sandbox {
    const guest = new Sandbox(this.model, undefined, hostInstallation())
    this.#guests.push(guest)
    return guest
  }

  /** Makes a process that was started some other way, such as the app, end with the sandbox. */
  adopt(pid: number | undefined): void {
    this.#scratch.adopt(pid)
  }

  /** The pids of everything that runs in the sandbox now. */
  pids(): number[] {
    return this.#scratch.processes().map(({ pid }) => pid)
  }

  /** What every `muster serve` has printed. */
  engineOutput(): string {
    const own = this.#engines.map(({ output }) => output.stdout + output.stderr)
    return [...own, ...this.#guests.map((guest) => guest.engineOutput())].join('')
  }

  async destroy(): Promise<void> {
    for (const guest of this.#guests) await guest.destroy()
    await this.#scratch.destroy()
  }

  #handOver(): void {
    if (!this.#user) return
    const { uid, gid } = this.#user
    chownSync(this.root, uid, gid)
    // The copy is made of hard links, so changing its owner would change the originals'.
    const names = readdirSync(this.root).filter((name) => name !== PUBLIC_COPY)
    execFileSync('chown', ['-Rh', `${uid}:${gid}`, ...names], { cwd: this.root })
  }
}
