import { EventEmitter } from 'node:events'
import { rm } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { LaunchPrompt } from '#adapters/contract'
import { adapterFor } from '#adapters/registry'
import type { PaneSize } from '#shared/pane'
import { type Exit, isRunning } from '#shared/peer'
import type { Fleet } from '../fleet/fleet'
import type { Home } from '../home'
import type { Launcher } from '../launch/launcher'
import type { LastScreens } from '../panes/last-screens'
import { GRACE_MS, ProcessTree } from '../processes/tree'
import type { TmuxPane } from '../tmux/pane'
import { readExit } from '../tmux/spawn'
import type { Remains } from './outcome'
import type { Run, Runs } from './runs'
import { supervise } from './supervise'

interface DriverParts {
  home: Home
  fleet: Fleet
  runs: Runs
  launcher: Launcher
  lastScreens: LastScreens
  /** Throws a `Refusal` that names any file that is missing from it. */
  promptFor(peer: string): Promise<{ prompt: LaunchPrompt; digest: string }>
  paneSize(peer: string): PaneSize
}

interface DriverEvents {
  /** Its process has ended by itself. */
  exited: [run: Run, exit: Exit]
  /** Its process runs, but will never be ready. */
  stuck: [run: Run, cause: string]
}

/** Does to a peer's processes what `Lifecycle` has decided, and reports what they do unasked. */
export class Driver extends EventEmitter<DriverEvents> {
  readonly #parts: DriverParts

  constructor(parts: DriverParts) {
    super()
    this.#parts = parts
  }

  /** Throws if the peer's prompt would keep it from starting. */
  async check(peer: string): Promise<void> {
    await this.#parts.promptFor(peer)
  }

  /** Carries out the launch that the peer's record names. */
  async launch(peer: string, token: string): Promise<void> {
    const { fleet, launcher, lastScreens, paneSize, promptFor } = this.#parts
    const record = fleet.get(peer)
    const { prompt, digest } = await promptFor(peer)
    const { launch } = fleet.get(peer)
    fleet.update(peer, { launch: launch && { ...launch, prompt: digest } })
    const conversation = record.vitals.fresh ? null : record.conversation
    const size = paneSize(peer)
    const pane = await launcher.launch({ record, conversation, prompt, token, size })
    lastScreens.forget(peer)
    this.#hold(peer, pane)
  }

  /** Takes hold of a launch that an earlier engine made. If that is gone, gives what is left. */
  async reopen(peer: string): Promise<Remains | null> {
    const { fleet, launcher, home } = this.#parts
    const pane = await launcher.reopen(peer)
    if (pane) {
      this.#hold(peer, pane)
      return null
    }
    await launcher.clear(peer)
    const { status } = fleet.get(peer)
    // A launch that never got its pane may still have the folder of the one before.
    const exit = isRunning(status) && status.pid === null ? null : readExit(home.launchDir(peer))
    // A machine that shuts down signals its programs, and tmux may live to record that.
    return { exit: exit?.signal ? null : exit, screen: '', explanation: null }
  }

  /** Takes the last screen before the program can clear it, and the session's last word. */
  async lookLast(run: Run): Promise<void> {
    await this.#parts.lastScreens.save(run.peer, run.pane)
    await run.session.gate?.refresh().catch(() => {})
  }

  /** Tidies up after an exit. What the process left running stays until a stop or the next start. */
  async collect(run: Run, exit: Exit): Promise<Remains> {
    const { fleet, runs, lastScreens } = this.#parts
    await this.lookLast(run)
    runs.release(run)
    await run.pane.close()
    await run.pane.server.run(['kill-server']).catch(() => {})
    const { config, conversation } = fleet.get(run.peer)
    const screen = lastScreens.read(run.peer)?.text ?? ''
    const explanation = adapterFor(config.runtime).explainExit?.(screen, conversation) ?? null
    return { exit, screen, explanation }
  }

  /**
   * Ends the peer's program, politely first, and then every other process of it. The session is let
   * go at once, so nothing more is handed to it.
   */
  async terminate(peer: string, exited: (exit: Exit) => void): Promise<void> {
    const { runs, launcher } = this.#parts
    const tree = new ProcessTree(peer)
    const run = runs.find(peer)
    if (run) {
      runs.release(run)
      await tree.look()
      for (const signal of ['SIGTERM', 'SIGHUP', 'SIGKILL'] as const) {
        tree.signal(run.pane.pid, signal)
        const exit = await Promise.race([run.pane.exited, sleep(GRACE_MS, null, { ref: false })])
        if (!exit) continue
        exited(exit)
        break
      }
      await run.pane.close()
    }
    await launcher.clear(peer, tree)
  }

  /** Leaves it running. */
  async letGo(run: Run): Promise<void> {
    const { runs, lastScreens } = this.#parts
    runs.release(run)
    // For the tile, should the machine restart before the next engine does.
    await lastScreens.update(run.peer, run.pane)
    await run.pane.close()
  }

  erase(peer: string): Promise<void> {
    return rm(this.#parts.home.peerDir(peer), { recursive: true, force: true })
  }

  #hold(peer: string, pane: TmuxPane): void {
    const { fleet, runs, home } = this.#parts
    const { config, launch } = fleet.get(peer)
    if (!launch) throw new Error('its launch is not on record')
    const run = supervise({
      fleet,
      runs,
      pane,
      peer,
      launch: launch.id,
      adapter: adapterFor(config.runtime),
      dir: home.launchDir(peer),
      bootFailed: (booting, cause) => this.emit('stuck', booting, cause),
    })
    void pane.exited.then((exit) => run.holding.signal.aborted || this.emit('exited', run, exit))
  }
}
