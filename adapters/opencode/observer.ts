import { addAbortListener, EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, messageOf } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { clock } from '#shared/time/clock'
import type { SessionContext } from '../contract'
import { watchPath } from '../watch'
import { deriveActivity } from './activity'
import { type Message, ServerEvent, Statuses } from './api'
import type { Channel } from './channel'
import type { LaunchFiles, Whereabouts } from './launch-files'
import { isClosing } from './limits'
import { ModelWatch } from './model-watch'
import type { OpenAsks } from './open-asks'
import { Turn } from './turn'
import { tailOf } from './voice'

/** The pause before a broken channel is tried again, which doubles from the first to the last. */
const RETRY_MS = { first: 250, last: 60_000 }

/** Well over the five seconds for which an OpenCode that exits may outlive its server. */
const SERVER_DEAD_MS = 15_000

const NO_PLUGIN =
  "OpenCode has not loaded Muster's plugin, so its state is unknown. Its pane still works."

export interface ObserverParts {
  report: SessionContext['report']
  files: LaunchFiles
  channel: Channel
  asks: OpenAsks
  closing: AbortSignal
  /** Runs each time that the channel opens, before the peer counts as connected. */
  prepare(): Promise<void>
}

/** Keeps the channel open, and reports what the peer does. Events say when to look, not what is so. */
export class Observer extends EventEmitter<{ note: []; opened: []; stored: [prompt: string] }> {
  turn = new Turn()
  whereabouts: Whereabouts | null = null
  /** The sessions that are at work, subagents' among them. */
  statuses: Statuses = {}
  /** The last messages of the peer's session, where the last look had a use for them. */
  tail: Message[] = []
  connected = false
  readonly #model: ModelWatch
  readonly #parts: ObserverParts
  readonly #looks = new Serial()
  #pauseMs = RETRY_MS.first
  #refusedSince: number | null = null

  constructor(parts: ObserverParts) {
    super()
    this.#parts = parts
    this.#model = new ModelWatch(parts.report, parts.channel)
  }

  /** Whether a prompt now would join a turn of the peer's session instead of beginning one. */
  get inTurn(): boolean {
    const busy = (this.whereabouts?.session ?? '') in this.statuses
    return busy || this.turn.unanswered !== null || isClosing(this.tail)
  }

  async run(): Promise<void> {
    const { files, closing } = this.#parts
    const stop = watchPath(files.notesDir, () => {
      this.follow()
      this.emit('note')
    })
    addAbortListener(closing, stop)
    // Otherwise nothing is said yet: `unknown` would count as a failed channel, with no requests.
    if (!files.listener.read()) this.#unknown(NO_PLUGIN)
    while (!files.listener.read()) await once(this, 'note', { signal: closing })
    for (;;) {
      const cause = await this.#listen().catch((error: unknown) => error)
      this.#lost(cause ?? 'Its events have ended.')
      this.#endIfServerless(cause)
      await sleep(this.#pauseMs, undefined, { signal: closing })
      this.#pauseMs = Math.min(2 * this.#pauseMs, RETRY_MS.last)
    }
  }

  /** Reads the state afresh, and reports it. */
  look(): Promise<void> {
    const { channel, asks, report } = this.#parts
    return this.#looks.run(async () => {
      // Read first: a turn that begins during the look would otherwise show as neither.
      const prompted = this.turn.unanswered !== null
      const pending = await asks.pending()
      const statuses = await channel.get('/session/status', Statuses)
      this.follow()
      const here = this.whereabouts
      // What an earlier launch left unfinished or failed at says nothing of this one.
      const wanted = here?.prompted && this.#model.needsTail(here.session, statuses)
      this.tail = wanted ? await tailOf(channel, here.session) : []
      this.statuses = statuses
      await asks.update(pending, statuses)
      if (here) await this.#model.update(here.session, this.tail, statuses)
      const open = asks.all
      const activity = deriveActivity({
        asking: open.length > 0,
        statuses,
        inTurn: prompted || this.inTurn,
        limit: this.#model.limit,
        failure: this.turn.failure,
      })
      report({ type: 'asking', open })
      report({ type: 'activity', ...activity })
    })
  }

  /** Takes up the plugin's latest word on which session the peer is in. */
  follow(): void {
    const [before, now] = [this.whereabouts, this.#parts.files.whereabouts.read()]
    if (!now || (now.session === before?.session && now.prompted === before.prompted)) return
    if (now.session !== before?.session) this.turn = new Turn()
    this.whereabouts = now
    const conversation = { id: now.session, used: now.prompted, transcript: null }
    this.#parts.report({ type: 'conversation', conversation })
  }

  async #listen(): Promise<void> {
    for await (const raw of this.#parts.channel.events()) {
      const event = ServerEvent.safeParse(raw).data
      if (event?.type === 'server.connected') await this.#open()
      else if (event) await this.#take(event)
    }
  }

  async #open(): Promise<void> {
    this.#refusedSince = null
    // Whatever it waited for may have passed unheard.
    this.turn = new Turn()
    this.follow()
    await this.#parts.prepare()
    // Before the look, whose report is what sets waiting mail going.
    this.connected = true
    await this.look()
    this.#pauseMs = RETRY_MS.first
    this.#parts.report({ type: 'connected' })
    this.emit('opened')
  }

  async #take(event: ServerEvent): Promise<void> {
    this.follow()
    const answer = await this.#parts.asks.paneAnswers.take(event)
    if (answer) this.#parts.report(answer)
    if (answer?.always) this.#parts.report({ type: 'leniency', leniency: 'allow always' })
    // A fork is filled with copies of old messages before anybody prompts it.
    const heeded = this.whereabouts?.prompted || !event.type.startsWith('message.')
    const said = heeded && this.whereabouts && this.turn.take(event, this.whereabouts.session)
    if (said) this.#parts.report(said)
    if (said || !event.type.startsWith('message.') || this.#model.awaitsOutput) await this.look()
    if (event.type === 'message.part.updated') this.emit('stored', event.properties.part.messageID)
  }

  /**
   * The server is a thread, and a TUI that has lost it stays up and can do nothing. A closed port is
   * proof of that, as silence is not. Once the process has ended too, the engine restarts it.
   */
  #endIfServerless(cause: unknown): void {
    const refused = codeOf(cause) === 'ECONNREFUSED'
    this.#refusedSince = refused ? (this.#refusedSince ?? clock.running()) : null
    const listener = this.#parts.files.listener.read()
    if (!listener || this.#refusedSince === null) return
    if (clock.running() - this.#refusedSince > SERVER_DEAD_MS) process.kill(listener.pid, 'SIGKILL')
  }

  #lost(cause: unknown): void {
    this.connected = false
    this.#unknown(`Its channel fails, but its pane still works. ${messageOf(cause)}`)
  }

  #unknown(detail: string): void {
    this.#parts.report({ type: 'activity', activity: 'unknown', detail })
  }
}
