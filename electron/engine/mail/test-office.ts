import { EventEmitter } from 'node:events'
import type { Session } from '#adapters/contract'
import type { Courier, Handover } from '#adapters/courier'
import { adapters } from '#adapters/registry'
import type { MailControl } from '#shared/message'
import { type Activity, DEFAULT_CONFIG, type PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { Fleet } from '../fleet/fleet'
import { Home } from '../home'
import { newId } from '../ids'
import { type EndCause, type Run, Runs } from '../lifecycle/runs'
import { Membership } from '../members/membership'
import { openDatabase } from '../store/database'
import { AT_ONCE } from '../store/disk'
import type { TmuxPane } from '../tmux/pane'
import { assembleMail, type MailParts } from './assemble'

export const AGENTS = adapters.flatMap(({ runtime }) =>
  runtime.kind === 'agent' ? runtime.id : [],
)

/** What becomes of the next hand-over. `slow` and `stalled` go on at `land`. */
type Fate = 'taken' | 'unconfirmed' | 'lost' | 'slow' | 'stalled' | 'error'

/** A runtime as mail sees it. Like a real one, it outlives engines, and its record outlives it. */
export class FakeAgent {
  readonly id: string
  /** What reached the model, or was carried out, in order. */
  readonly record: { id: string; text: string; conversation: string | undefined }[] = []
  readonly pasted: string[] = []
  readonly output = new EventEmitter()
  fates: Fate[] = []
  recordIsReadable = true
  hasDraft = false
  launch: string | null = null
  committed: (id: string) => void = () => {}
  readonly #office: TestOffice
  #underway: { id: string; arrive(): void }[] = []
  #stalled: (() => void)[] = []

  constructor(office: TestOffice, id: string) {
    this.#office = office
    this.id = id
  }

  get ids(): string[] {
    return this.record.map(({ id }) => id)
  }

  get state(): string {
    return this.#office.fleet.get(this.id).status.state
  }

  start(): void {
    const { fleet } = this.#office
    this.launch = newId('l')
    fleet.update(this.id, {
      status: { state: 'starting', pid: 1, activity: 'unknown', detail: null },
      conversation: fleet.get(this.id).conversation ?? newConversation(),
    })
    this.connect()
    this.becomes('idle')
  }

  becomes(activity: Activity): void {
    this.#office.fleet.update(this.id, {
      status: { state: 'live', pid: 1, activity, detail: null },
    })
  }

  /** `meanwhile` runs when it has been let go of and has not yet ended. */
  async end(cause: EndCause, meanwhile?: () => Promise<unknown>): Promise<void> {
    const { fleet, runs } = this.#office
    const run = runs.find(this.id)
    if (run) runs.release(run)
    this.launch = null
    this.#underway = []
    await meanwhile?.()
    fleet.update(this.id, { status: { state: cause === 'stopped' ? 'stopped' : 'asleep' } })
    runs.emit('ended', this.id, { cause, exit: null, reason: null })
  }

  land(): void {
    for (const { arrive } of this.#underway.splice(0)) arrive()
    for (const resume of this.#stalled.splice(0)) resume()
  }

  confirm(message: string): void {
    const run = this.#office.runs.find(this.id)
    if (run) this.#office.runs.emit('event', run, { type: 'received', message })
  }

  connect(): void {
    if (!this.launch) return
    const { fleet, runs } = this.#office
    const keyboard = { submit: async (text: string) => void this.pasted.push(text) }
    const agent = this
    const pane = {
      get midLine() {
        return agent.hasDraft
      },
      attached: async () => false,
      onDetach: () => () => {},
      onOutput: (listener: () => void) => {
        this.output.on('output', listener)
        return () => this.output.off('output', listener)
      },
      withKeyboard: (job: (given: typeof keyboard) => Promise<void>) => job(keyboard),
    }
    const session: Session = {
      controls: { clear: () => this.#control('clear'), compact: () => this.#control('compact') },
      ...(AGENTS.includes(fleet.get(this.id).config.runtime) && { courier: this.#courier }),
      close() {},
    }
    const run: Run = {
      peer: this.id,
      launch: this.launch,
      session,
      holding: new AbortController(),
      pane: pane as unknown as TmuxPane,
    }
    runs.add(run)
  }

  readonly #courier: Courier = {
    deliver: async ({ id, text }, committing): Promise<Handover> => {
      if (this.#isBusy()) return { type: 'held', reason: 'it is in the middle of a turn' }
      const fate = this.fates.shift() ?? 'taken'
      if (fate === 'stalled') await new Promise<void>((resume) => this.#stalled.push(resume))
      committing()
      this.committed(id)
      const arrive = (): void => {
        this.#note(id, text)
        if (fate !== 'unconfirmed' && fate !== 'error') this.confirm(id)
      }
      if (fate === 'slow') this.#underway.push({ id, arrive })
      else if (fate !== 'lost') arrive()
      if (fate === 'error') throw new Error('the channel broke')
      return { type: 'sent' }
    },
    trace: async (id, conversation) => {
      if (!this.recordIsReadable || this.#underway.some((one) => one.id === id)) return 'unsure'
      const found = this.record.some(
        (one) => one.id === id && one.conversation === conversation?.id,
      )
      return found ? 'arrived' : 'absent'
    },
  }

  async #control(control: MailControl): Promise<void> {
    const { fleet, mail } = this.#office
    if (this.#isBusy()) throw new Error('a turn was cut off')
    if (this.hasDraft) throw new Refusal('conflict', 'You have a draft in its pane.')
    const id = mail.dispatch.line(this.id).inHand?.id ?? ''
    this.committed(id)
    this.#note(id, control)
    if (control === 'clear') fleet.update(this.id, { conversation: newConversation() })
  }

  #note(id: string, text: string): void {
    this.record.push({ id, text, conversation: this.#office.fleet.get(this.id).conversation?.id })
  }

  #isBusy(): boolean {
    const { status } = this.#office.fleet.get(this.id)
    return status.state === 'live' && status.activity === 'working'
  }
}

function newConversation(): { id: string; used: boolean; transcript: null } {
  return { id: newId('l'), used: true, transcript: null }
}

/** The whole of the mail on a real database, with agents that do as a test says. */
export class TestOffice {
  readonly database = openDatabase(':memory:')
  readonly notices: string[] = []
  readonly wakes: string[] = []
  pingPongLimit = 0
  fleet!: Fleet
  runs!: Runs
  mail!: MailParts
  membership!: Membership
  readonly #agents: FakeAgent[] = []
  readonly #home: Home
  readonly #prepare: (mail: MailParts) => void

  /** `prepare` runs in each engine before it begins. */
  constructor(root = '/nonexistent', prepare: (mail: MailParts) => void = () => {}) {
    this.#home = new Home(root)
    this.#prepare = prepare
    this.#start()
  }

  add(name: string, settings: Partial<PeerConfig> = {}): FakeAgent {
    const config = { ...DEFAULT_CONFIG, name, runtime: AGENTS[0] ?? '', cwd: '/', ...settings }
    const agent = new FakeAgent(this, this.fleet.add({ config, env: {}, conversation: null }))
    this.#agents.push(agent)
    return agent
  }

  /** Only the database and the agents are left for the next engine. */
  crash(): void {
    this.close()
    this.#start()
  }

  close(): void {
    this.mail.dispatch.close()
    for (const run of this.runs.all()) this.runs.release(run)
  }

  #start(): void {
    const notify = (text: string): void => void this.notices.push(text)
    const { database } = this
    this.fleet = new Fleet(database, notify)
    this.runs = new Runs()
    this.membership = new Membership(this.#home.membership, notify)
    this.mail = assembleMail({
      database,
      notify,
      home: this.#home,
      fleet: this.fleet,
      runs: this.runs,
      membership: this.membership,
      pingPongLimit: () => this.pingPongLimit,
      eventually: AT_ONCE,
      persist: async () => {},
      wake: (peer) => void this.wakes.push(peer),
    })
    this.#prepare(this.mail)
    for (const agent of this.#agents) agent.connect()
    this.mail.post.begin()
  }
}
