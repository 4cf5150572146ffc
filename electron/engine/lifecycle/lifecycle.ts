import { kindOf } from '#adapters/registry'
import { type Exit, isRunning } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import type { Fleet } from '../fleet/fleet'
import { launchFingerprint, leniencyAtStart } from '../fleet/record'
import { newId } from '../ids'
import { newCredential } from '../server/credentials'
import type { SettingsFile } from '../settings/settings-file'
import type { Disk } from '../store/disk'
import type { Driver } from './driver'
import { outcomeOf, type Remains, withLastLines } from './outcome'
import { PeerQueues } from './peer-queues'
import { untilReady } from './readiness'
import type { EndCause, Ending, Run, Runs } from './runs'
import {
  inLine,
  inLineAfterPause,
  inLineForRoom,
  resting,
  type Standing,
  standingAfter,
  starting,
} from './standing'
import { isDue, StartLine } from './start-line'

interface LifecycleParts {
  fleet: Fleet
  runs: Runs
  settings: SettingsFile
  driver: Driver
  disk: Pick<Disk, 'full' | 'look' | 'report' | 'require'>
  notify(text: string, peer: string): void
}

const always = (): boolean => true
const BY_OWNER = { asleep: 'slept', stopped: 'stopped' } as const

/**
 * Decides when a peer's processes start and end.
 *
 * Each peer's starts and ends run one at a time. Waiting, for its place in the line or for it to be
 * ready, is outside that queue, so a peer can always be stopped. A `stillWanted` is asked at the
 * last moment.
 */
export class Lifecycle {
  readonly #parts: LifecycleParts
  readonly #queues: PeerQueues
  readonly #line: StartLine

  constructor(parts: LifecycleParts) {
    this.#parts = parts
    const { fleet, runs, settings, driver, notify } = parts
    this.#queues = new PeerQueues(fleet, notify)
    const launch = (peer: string): Promise<void> =>
      this.#queues.tend(peer, () => this.#launch(peer))
    this.#line = new StartLine({ fleet, settings, launch })
    const ifStillHeld = (run: Run, job: () => Promise<void>): void =>
      void this.#queues.tend(run.peer, async () =>
        runs.find(run.peer) === run ? job() : undefined,
      )
    driver.on('exited', (run, exit) =>
      ifStillHeld(run, async () => this.#died(run.peer, await driver.collect(run, exit))),
    )
    driver.on('stuck', (run, cause) =>
      ifStillHeld(run, async () =>
        this.#fail(run.peer, withLastLines(cause, await run.pane.text())),
      ),
    )
  }

  /** Finds the peers that an earlier engine left running, and puts those that are gone in line. */
  async reattach(): Promise<void> {
    const launched = this.#parts.fleet.all().filter(({ launch }) => launch)
    await Promise.all(launched.map(({ id }) => this.#queues.tend(id, () => this.#reopen(id))))
  }

  /** Nothing is launched before this, since a peer needs the engine's socket. */
  begin(): void {
    const { fleet } = this.#parts
    for (const record of fleet.all()) {
      const { id, config, status, launch } = record
      const down = !launch && (status.state === 'asleep' || status.state === 'failed')
      if (down && config.presence === 'always-on') fleet.update(id, inLine(record, Date.now()))
    }
    this.#line.open()
  }

  /** Cuts short the pause before a restart. */
  async start(peer: string, fresh = false): Promise<void> {
    const { fleet, runs, disk } = this.#parts
    await this.#queues.run(peer, async () => {
      if (!runs.find(peer)) disk.require()
      if (fleet.get(peer).launch && !runs.find(peer)) await this.#reopen(peer)
      const record = fleet.get(peer)
      if (!runs.find(peer)) fleet.update(peer, inLine(record, Date.now(), fresh || undefined))
      else if (fresh)
        throw new Refusal('conflict', `${record.config.name} is running. Restart it fresh instead.`)
    })
    await untilReady(fleet, peer)
  }

  /** Starts it if it sleeps once all that is under way is done, a `sleep` included. */
  wake(peer: string): void {
    const { fleet } = this.#parts
    void this.#queues.tend(peer, async () => {
      const record = fleet.get(peer)
      if (record.status.state === 'asleep') fleet.update(peer, inLineAfterPause(record, Date.now()))
    })
  }

  restart(peer: string, fresh = false, stillWanted = always): Promise<void> {
    return this.#replace(peer, fresh || undefined, () => {}, stillWanted)
  }

  /** Ends the peer, lets `change` alter its record while nothing runs, and starts it on that. */
  relaunch(peer: string, change: () => void, stillWanted = always): Promise<void> {
    return this.#replace(peer, false, change, stillWanted)
  }

  end(
    peer: string,
    state: 'asleep' | 'stopped',
    stillWanted = always,
    cause: EndCause = BY_OWNER[state],
  ): Promise<void> {
    return this.#queues.run(peer, async () => {
      await this.#terminate(peer, resting({ state }), cause, stillWanted)
    })
  }

  remove(peer: string): Promise<void> {
    const { fleet, driver } = this.#parts
    return this.#queues.run(peer, async () => {
      await this.#terminate(peer, resting({ state: 'stopped' }), 'stopped')
      fleet.remove(peer)
      await driver.erase(peer)
    })
  }

  /** Puts every running peer to sleep, and launches none from then on, whatever mail waits. */
  async windDown(): Promise<void> {
    const { fleet } = this.#parts
    this.#line.close()
    const running = (peer: string): boolean => isRunning(fleet.get(peer).status)
    await Promise.allSettled(fleet.all().map(({ id }) => this.end(id, 'asleep', () => running(id))))
  }

  /** Lets go of every peer, and leaves them running. Those in line stay so for the next engine. */
  close(): Promise<void> {
    const { runs, driver } = this.#parts
    this.#line.close()
    return this.#queues.close(async (peer) => {
      const run = runs.find(peer)
      if (run) await driver.letGo(run)
    })
  }

  async #replace(
    peer: string,
    fresh: boolean | undefined,
    change: () => void,
    stillWanted: () => boolean,
  ): Promise<void> {
    const { fleet, driver, disk } = this.#parts
    await this.#queues.run(peer, async () => {
      // A launch that cannot be written, or a prompt that cannot be composed, must not cost a running peer.
      disk.require()
      await driver.check(peer)
      const next = inLine(fleet.get(peer), Date.now(), fresh)
      if (await this.#terminate(peer, next, 'replaced', stillWanted)) change()
    })
    await untilReady(fleet, peer)
  }

  async #launch(peer: string): Promise<void> {
    const { fleet, driver, disk } = this.#parts
    const record = fleet.get(peer)
    if (!isDue(record, Date.now())) return
    disk.look()
    if (disk.full) return fleet.update(peer, inLineForRoom(record, Date.now()))
    const { token, digest } = newCredential()
    const launch = {
      id: newId('l'),
      credential: digest,
      fingerprint: launchFingerprint(record),
      leniency: leniencyAtStart(record.config),
      prompt: null,
      reloadWanted: false,
    }
    try {
      const vitals = { ...record.vitals, dueAt: null }
      fleet.update(peer, { launch, status: starting(null), vitals })
      await driver.launch(peer, token)
    } catch (error) {
      if (!disk.report(error)) return this.#fail(peer, messageOf(error))
      await this.#terminate(peer, inLineForRoom(record, Date.now()), 'replaced')
    }
  }

  async #reopen(peer: string): Promise<void> {
    const { fleet, driver } = this.#parts
    const record = fleet.get(peer)
    const state = record.vitals.endingAs
    // An end that was left unfinished is carried through.
    if (state) {
      if (state === 'starting') await this.#terminate(peer, inLine(record, Date.now()), 'replaced')
      else await this.#terminate(peer, resting({ state }), BY_OWNER[state])
      return
    }
    const remains = await driver.reopen(peer).catch((error: unknown) => {
      // Its processes may be alive and well, so they and the launch are left for another try.
      const reason = `Cannot reach its tmux server (${messageOf(error)}). Start it to try again, or stop it.`
      fleet.update(peer, { status: { state: 'failed', reason } })
      throw new Refusal('failed', reason)
    })
    if (remains) this.#died(peer, remains)
  }

  #died(peer: string, remains: Remains): void {
    const { fleet } = this.#parts
    const record = fleet.get(peer)
    const deceased = {
      kind: kindOf(record.config),
      presence: record.config.presence,
      wasReady: record.status.state !== 'starting',
      deaths: record.vitals.deaths,
    }
    const outcome = outcomeOf(deceased, remains)
    const reason = outcome.type === 'exited' ? null : outcome.reason
    const ending = { cause: outcome.type, exit: remains.exit, reason }
    this.#record(peer, standingAfter(outcome, record, Date.now()), ending)
  }

  async #fail(peer: string, reason: string): Promise<void> {
    await this.#terminate(peer, resting({ state: 'failed', reason }), 'failed')
  }

  /** False if it was no longer wanted. */
  async #terminate(
    peer: string,
    next: Standing,
    cause: EndCause,
    stillWanted = always,
  ): Promise<boolean> {
    const { fleet, runs, driver } = this.#parts
    const run = runs.find(peer)
    if (run) await driver.lookLast(run)
    if (!stillWanted()) return false
    const { status } = next
    const { vitals, launch } = fleet.get(peer)
    if (launch && status.state !== 'failed' && status.state !== 'live')
      fleet.update(peer, {
        vitals: { ...vitals, fresh: next.vitals.fresh, endingAs: status.state },
      })
    let exit: Exit | null = null
    try {
      await driver.terminate(peer, (seen) => {
        exit = seen
      })
    } finally {
      const reason = status.state === 'failed' ? status.reason : null
      this.#record(peer, next, { cause, exit, reason })
    }
    return true
  }

  #record(peer: string, next: Standing, ending: Ending): void {
    const { fleet, runs } = this.#parts
    const { launch, status, lastExit } = fleet.get(peer)
    fleet.update(peer, { ...next, launch: null, lastExit: ending.exit ?? lastExit })
    const cameToRest = status.state !== next.status.state && !isRunning(next.status)
    if (launch || cameToRest) runs.emit('ended', peer, ending)
  }
}
