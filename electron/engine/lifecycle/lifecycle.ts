import { once } from 'node:events'
import { rm } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { LaunchPrompt } from '#adapters/contract'
import { adapterFor } from '#adapters/registry'
import type { PaneSize } from '#shared/pane'
import type { Exit, PeerStatus } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import type { Fleet } from '../fleet/fleet'
import { launchFingerprint, leniencyAtStart } from '../fleet/record'
import type { Home } from '../home'
import { newId } from '../ids'
import type { Launcher } from '../launch/launcher'
import type { LastScreens } from '../panes/last-screens'
import { GRACE_MS, ProcessTree } from '../processes/tree'
import { newCredential } from '../server/credentials'
import type { TmuxPane } from '../tmux/pane'
import { readExit } from '../tmux/spawn'
import { statusAfterExit, withLastLines } from './outcome'
import type { EndCause, Run, Runs } from './runs'
import { supervise } from './supervise'

export interface LifecycleParts {
  home: Home
  fleet: Fleet
  runs: Runs
  launcher: Launcher
  lastScreens: LastScreens
  /** Throws a `Refusal` that names any file that is missing from it. */
  promptFor(peer: string): Promise<{ prompt: LaunchPrompt; digest: string }>
  paneSize(peer: string): PaneSize
  notify(text: string): void
}

/**
 * Decides when a peer's processes start and end.
 *
 * Each peer's starts and ends run one at a time. Waiting for it to be ready is outside that queue,
 * so a peer that hangs at boot can still be stopped.
 */
export class Lifecycle {
  readonly #parts: LifecycleParts
  readonly #queues = new Map<string, Serial>()
  #closing = false

  constructor(parts: LifecycleParts) {
    this.#parts = parts
  }

  /** Finds the peers that an earlier engine left running. */
  async reattach(): Promise<void> {
    const launched = this.#parts.fleet.all().filter(({ launch }) => launch)
    await Promise.all(launched.map(({ id }) => this.#inBackground(id, () => this.#reopen(id))))
  }

  async start(peer: string, fresh = false): Promise<void> {
    await this.#inTurn(peer, async () => {
      const { launch, config } = this.#parts.fleet.get(peer)
      if (launch && !this.#parts.runs.find(peer)) await this.#reopen(peer)
      if (!this.#parts.runs.find(peer)) await this.#launch(peer, fresh)
      else if (fresh)
        throw new Refusal('conflict', `${config.name} is running. Restart it fresh instead.`)
    })
    await this.#ready(peer)
  }

  /** Starts it if it sleeps once all that is under way is done, a `sleep` included. */
  wake(peer: string): void {
    void this.#inBackground(peer, async () => {
      if (this.#parts.fleet.find(peer)?.status.state === 'asleep') await this.#launch(peer, false)
    })
  }

  /** `stillWanted` is asked at the last moment. */
  restart(peer: string, fresh = false, stillWanted = () => true): Promise<void> {
    return this.#replace(peer, fresh, () => {}, stillWanted)
  }

  /** Ends the peer, lets `change` alter its record while nothing runs, and starts it again. */
  relaunch(peer: string, change: () => void, stillWanted = () => true): Promise<void> {
    return this.#replace(peer, false, change, stillWanted)
  }

  async #replace(
    peer: string,
    fresh: boolean,
    change: () => void,
    stillWanted: () => boolean,
  ): Promise<void> {
    await this.#inTurn(peer, async () => {
      // A prompt that cannot be composed must not cost a running peer.
      await this.#parts.promptFor(peer)
      if (!stillWanted()) return
      await this.#terminate(peer, { state: 'asleep' }, 'replaced')
      change()
      await this.#launch(peer, fresh)
    })
    await this.#ready(peer)
  }

  end(peer: string, state: 'asleep' | 'stopped', stillWanted = () => true): Promise<void> {
    return this.#inTurn(peer, async () => {
      if (stillWanted()) await this.#terminate(peer, { state })
    })
  }

  remove(peer: string): Promise<void> {
    return this.#inTurn(peer, async () => {
      await this.#terminate(peer, { state: 'stopped' })
      this.#parts.fleet.remove(peer)
      this.#queues.delete(peer)
      await rm(this.#parts.home.peerDir(peer), { recursive: true, force: true })
    })
  }

  /** Lets go of every peer, and leaves them running. */
  async close(): Promise<void> {
    this.#closing = true
    const { runs, lastScreens } = this.#parts
    const letGo = async (peer: string): Promise<void> => {
      const run = runs.find(peer)
      if (!run) return
      runs.release(run)
      // For the tile, should the machine restart before the next engine does.
      await lastScreens.save(peer, run.pane)
      await run.pane.close()
    }
    await Promise.all([...this.#queues].map(([peer, queue]) => queue.run(() => letGo(peer))))
  }

  #inTurn(peer: string, job: () => Promise<void>): Promise<void> {
    if (this.#closing)
      return Promise.reject(new Refusal('no-engine', 'The engine is shutting down.'))
    const queue = this.#queues.get(peer) ?? new Serial()
    this.#queues.set(peer, queue)
    return queue.run(job)
  }

  #inBackground(peer: string, job: () => Promise<void>): Promise<void> {
    const { name } = this.#parts.fleet.get(peer).config
    return this.#inTurn(peer, job).catch((error: unknown) => {
      if (!this.#closing) this.#parts.notify(`${name}: ${messageOf(error)}`)
    })
  }

  async #launch(peer: string, fresh: boolean): Promise<void> {
    const { fleet, launcher, lastScreens, paneSize, promptFor } = this.#parts
    const record = fleet.get(peer)
    const { token, digest } = newCredential()
    const launch = {
      id: newId('l'),
      credential: digest,
      fingerprint: launchFingerprint(record),
      leniency: leniencyAtStart(record.config),
      prompt: null,
      reloadWanted: false,
    }
    fleet.update(peer, {
      launch,
      status: { state: 'starting', pid: null, activity: 'unknown', detail: null },
    })
    try {
      const conversation = fresh ? null : record.conversation
      const { prompt, digest } = await promptFor(peer)
      fleet.update(peer, { launch: { ...launch, prompt: digest } })
      const size = paneSize(peer)
      const pane = await launcher.launch({ record, conversation, prompt, token, size })
      lastScreens.forget(peer)
      this.#hold(peer, launch.id, pane)
    } catch (error) {
      await this.#terminate(peer, { state: 'failed', reason: messageOf(error) })
    }
  }

  async #reopen(peer: string): Promise<void> {
    const { fleet, launcher, home } = this.#parts
    try {
      const pane = await launcher.reopen(peer)
      const { launch } = fleet.get(peer)
      if (pane && launch) this.#hold(peer, launch.id, pane)
      else await this.#serverGone(peer, readExit(home.launchDir(peer)))
    } catch (error) {
      // Its processes may be alive and well, so they and the launch are left for another try.
      const reason = `Cannot reach its tmux server (${messageOf(error)}). Start it to try again, or stop it.`
      fleet.update(peer, { status: { state: 'failed', reason } })
      throw new Refusal('failed', reason)
    }
  }

  /** As after a reboot: it sleeps, unless it had failed before that. */
  async #serverGone(peer: string, exit: Exit | null): Promise<void> {
    const ending = exit && { exit, cutShort: false, screen: '', explanation: null }
    await this.#parts.launcher.clear(peer)
    this.#record(peer, ending ? statusAfterExit(ending) : { state: 'asleep' }, exit)
  }

  #hold(peer: string, launch: string, pane: TmuxPane): void {
    const { fleet, runs, home } = this.#parts
    const ifStillHeld = (run: Run, job: () => Promise<void>): void =>
      void this.#inBackground(peer, async () => (runs.find(peer) === run ? job() : undefined))
    const run = supervise({
      ...{ fleet, runs, pane, peer, launch },
      adapter: adapterFor(fleet.get(peer).config.runtime),
      dir: home.launchDir(peer),
      bootFailed: (booting, cause) =>
        ifStillHeld(booting, async () => {
          const reason = withLastLines(cause, await pane.text())
          await this.#terminate(peer, { state: 'failed', reason })
        }),
    })
    void pane.exited.then(
      (exit) => run.holding.signal.aborted || ifStillHeld(run, () => this.#exited(run, exit)),
    )
  }

  /** Its process has ended by itself. What that left running stays until a stop or the next start. */
  async #exited(run: Run, exit: Exit): Promise<void> {
    const { fleet, lastScreens } = this.#parts
    await this.#release(run)
    await run.pane.close()
    await run.pane.server.run(['kill-server']).catch(() => {})
    const { config, status, conversation } = fleet.get(run.peer)
    const adapter = adapterFor(config.runtime)
    const screen = lastScreens.read(run.peer)?.text ?? ''
    const cutShort = status.state === 'starting' && adapter.runtime.kind === 'agent'
    const explanation = adapter.explainExit?.(screen, conversation) ?? null
    this.#record(run.peer, statusAfterExit({ exit, cutShort, screen, explanation }), exit)
  }

  /** Ends the peer's program, politely first, and then every other process of it. */
  async #terminate(
    peer: string,
    status: PeerStatus,
    cause: EndCause = status.state === 'stopped' ? 'stopped' : 'slept',
  ): Promise<void> {
    const { fleet, runs, launcher } = this.#parts
    const tree = new ProcessTree(fleet.get(peer).id)
    const run = runs.find(peer)
    let exit: Exit | null = null
    if (run) {
      await Promise.all([tree.look(), this.#release(run)])
      for (const signal of ['SIGTERM', 'SIGHUP', 'SIGKILL'] as const) {
        tree.signal(run.pane.pid, signal)
        exit = await Promise.race([run.pane.exited, sleep(GRACE_MS, null, { ref: false })])
        if (exit) break
      }
      await run.pane.close()
    }
    try {
      await launcher.clear(peer, tree)
    } finally {
      this.#record(peer, status, exit, cause)
    }
  }

  /** Takes the last screen before the program can clear it, and the session's last word. */
  async #release(run: Run): Promise<void> {
    await this.#parts.lastScreens.save(run.peer, run.pane)
    await run.session.gate?.refresh().catch(() => {})
    this.#parts.runs.release(run)
  }

  #record(peer: string, status: PeerStatus, exit: Exit | null, cause: EndCause = 'exited'): void {
    const { fleet, runs } = this.#parts
    fleet.update(peer, { status, launch: null, lastExit: exit ?? fleet.get(peer).lastExit })
    const reason = status.state === 'failed' ? status.reason : null
    runs.emit('ended', peer, { cause: reason ? 'failed' : cause, exit, reason })
  }

  async #ready(peer: string): Promise<void> {
    const { fleet } = this.#parts
    for (;;) {
      const { status, config } = fleet.get(peer)
      const { name } = config
      if (status.state === 'live') return
      // A program may well be done in an instant.
      if (status.state === 'asleep' && adapterFor(config.runtime).runtime.kind === 'program') return
      if (status.state === 'failed')
        throw new Refusal('failed', `${name} did not start: ${status.reason}`)
      if (status.state !== 'starting')
        throw new Refusal('failed', `${name} was ended while it started.`)
      if (status.activity === 'needs-you') {
        throw new Refusal(
          'needs-you',
          `${name} waits at "${status.detail}". Answer it in the window, or run: muster approvals, or muster attach ${name}`,
        )
      }
      await once(fleet, 'changed')
    }
  }
}
