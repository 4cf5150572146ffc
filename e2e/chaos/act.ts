import { rmSync } from 'node:fs'
import { messageOf } from '#shared/refusal'
import { Sandbox } from '../harness/sandbox'
import { ScriptedModel } from '../model'
import { signal } from '../world/processes'
import { isPrinter, orderPrinters, startCast } from './cast'
import type { Fault, Host, Member } from './fault'
import { Inspector } from './inspector'
import { Ledger } from './ledger'
import { within } from './patience'
import { Random } from './random'
import { Rig } from './rig'
import { Round } from './round'
import type { Plan } from './schedule'

/** The product may be beyond answering when its state is noted down. */
const NOTE_MS = 5000

const NO_FAULT: Fault = {
  kind: 'none',
  strike: async () => ({ what: 'no fault', heal: async () => {} }),
}

/** The rounds that one sandbox, with one fleet and one ledger, goes through. */
export class Act {
  readonly ledger = new Ledger()
  readonly inspector: Inspector
  /** How many rounds it has had. */
  age = 0

  static async prepare(faults: Fault[]): Promise<Act> {
    const sandbox = new Sandbox(await ScriptedModel.start())
    try {
      const launches = []
      for (const fault of faults) launches.push((await fault.prepare?.(sandbox)) ?? {})
      return new Act(new Rig(sandbox, launches))
    } catch (error) {
      await sandbox.destroy()
      await sandbox.model.close()
      throw error
    }
  }

  private constructor(readonly rig: Rig) {
    this.inspector = new Inspector(rig, this.ledger)
    process.once('exit', this.#abandon)
  }

  get agents(): Member[] {
    return this.rig.peers.filter((peer) => !isPrinter(peer))
  }

  /** Starts the fleet, and plays a round with no fault, in which agents start their helpers. */
  async begin(host: Host, runtimes: string[]): Promise<void> {
    await this.rig.seat(host)
    this.rig.peers = await startCast(this.rig, runtimes)
    const parts = runtimes.map(() => 'decision' as const)
    const calm = { number: 0, fault: NO_FAULT, host, parts, cue: null, delayMs: 0 }
    await (await this.round({ ...calm, random: new Random('calm') })).play()
  }

  async round(plan: Plan): Promise<Round> {
    this.age++
    // The fault is to meet a window that shows the fleet, and not one that is still loading.
    if (await this.rig.seat(plan.host))
      await this.inspector.untilScreensAgree(orderPrinters(this.rig.sandbox, 'rest', -plan.number))
    return new Round(this, plan, await this.rig.connect())
  }

  /** All that may explain a failure, since the sandbox does not outlast it. */
  async describe(): Promise<string> {
    const { rig, ledger, inspector } = this
    const rows = (items: unknown[]): string => items.map((item) => JSON.stringify(item)).join('\n')
    const notes: Record<string, () => Promise<string> | string> = {
      Peers: async () =>
        rows(
          (await rig.call('peer.list', {})).map(({ name, status, lastExit }) => [
            name,
            status,
            lastExit,
          ]),
        ),
      Mail: async () => rows(await rig.call('mail.list', { limit: 20 })),
      Requests: async () => rows((await rig.call('audit.search', {})).approvals.slice(0, 5)),
      Ledger: () => rows([...ledger.letters.slice(-12), ...ledger.commands.slice(-4)]),
      Processes: () =>
        rows(rig.survey().map((one) => ({ ...one, command: one.command.slice(0, 200) }))),
      Output: () => rig.log,
    }
    for (const peer of rig.peers) {
      notes[`${peer.name} in tmux`] = async () => (await rig.capture(peer)).join('\n')
      notes[`${peer.name} in the window`] = async () => (await inspector.screen(peer)).join('\n')
    }
    const sections = Object.entries(notes).map(async ([title, note]) => {
      const text = await within(NOTE_MS, Promise.resolve().then(note)).catch(messageOf)
      return `## ${title}\n${text.trimEnd()}\n`
    })
    return (await Promise.all(sections)).join('\n')
  }

  async end(): Promise<void> {
    const { sandbox } = this.rig
    await sandbox.destroy()
    await sandbox.model.close()
    process.off('exit', this.#abandon)
  }

  /** An exit, as on Ctrl+C, leaves no time to wait for anything. */
  readonly #abandon = (): void => {
    const { sandbox } = this.rig
    for (let left = sandbox.pids(); left.length > 0; left = sandbox.pids()) {
      for (const pid of left) signal(pid, 'SIGKILL')
    }
    rmSync(sandbox.root, { recursive: true, force: true })
  }
}
