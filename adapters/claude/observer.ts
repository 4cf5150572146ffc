import { EventEmitter } from 'node:events'
import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Activity } from '#shared/peer'
import { clock } from '#shared/time/clock'
import type { SessionContext } from '../contract'
import { messagesIn, withoutEnvelope } from '../envelope'
import { watchPath } from '../watch'
import { deriveActivity, leniencyOf, shownActivity } from './activity'
import { Kept } from './kept'
import { LimitWatch } from './limit-watch'
import { meterOf, Tally, tallied } from './meter'
import { OpenAsks } from './open-asks'
import { withoutPasteMarks } from './records'
import { ASKS_DIR, EVENTS_DIR, HookEvent, listSpool, readJson, SessionStart } from './spool'
import { type Status, StatusFile } from './status-file'
import { Unconfirmed } from './unconfirmed'

/** The latest SessionStart event, kept for the next engine. */
const START_FILE = 'session.json'
/** Claude's status can say idle this long before the hook has told how the turn ended. */
const HOOK_LAG_MS = 1000
const FLUSH_RETRY_MS = 100

const Prompt = z.object({
  at: z.number(),
  /** The id of the message that it was. Null if it was the owner's own, or Claude's. */
  message: z.string().nullable(),
  /** Its turn has ended, so if Claude is busy, that is with background agents. */
  onlyBackground: z.boolean(),
})
type Prompt = z.infer<typeof Prompt>

/** Turns what Claude leaves on disk (hook events, open requests, its status) into session events. */
export class Observer extends EventEmitter<{ change: [] }> {
  readonly asks: OpenAsks
  readonly unconfirmed: Unconfirmed
  /** Of its turn, whether or not a limit holds that up. */
  activity: Activity = 'unknown'
  /** Its turn is over, and how it ended is about to be known. */
  ending = false
  /** The latest SessionStart: a new object after each clear and compaction. */
  start: SessionStart | null = null
  readonly #context: SessionContext
  readonly #limits: LimitWatch
  readonly #prompt: Kept<Prompt>
  readonly #tally: Kept<Tally>
  readonly #stops: (() => void)[] = []
  readonly #timers = new Set<NodeJS.Timeout>()
  #statusFile: StatusFile | null = null
  #hooked: Activity = 'unknown'
  #failure: string | null = null
  #closed = false

  constructor(context: SessionContext) {
    super()
    this.#context = context
    this.asks = new OpenAsks(join(context.dir, ASKS_DIR), context, (ms) => this.#lookIn(ms))
    this.unconfirmed = new Unconfirmed(context.dir)
    this.#prompt = new Kept(join(context.dir, 'prompt.json'), Prompt)
    this.#tally = new Kept(join(context.dir, 'tally.json'), Tally)
    this.#limits = new LimitWatch(context, this, () => this.#changed())
    try {
      for (const name of [EVENTS_DIR, ASKS_DIR]) {
        this.#stops.push(watchPath(join(context.dir, name), () => this.#changed()))
      }
      const earlier = readJson(join(context.dir, START_FILE), SessionStart)
      if (earlier) this.#follow(earlier)
      this.#limits.repeat()
      this.look()
    } catch (error) {
      this.close()
      throw error
    }
  }

  /** No turn is under way, though background agents may keep Claude busy. */
  get betweenTurns(): boolean {
    return this.activity === 'working' ? this.prompt.onlyBackground : this.activity === 'idle'
  }

  get prompt(): Prompt {
    return this.#prompt.value ?? { at: 0, message: null, onlyBackground: false }
  }

  get transcript(): string | null {
    return this.start?.transcript_path ?? null
  }

  /** It is at its prompt, with a command running in the background. */
  get runsCommand(): boolean {
    return this.#statusFile?.read()?.status === 'shell'
  }

  /** Reads all the evidence there is. It is level-triggered, so looking again is always safe. */
  look(): void {
    if (this.#closed) return
    const { report } = this.#context
    this.asks.scan()
    const drained = this.#drain()
    for (const kept of [this.#prompt, this.#tally]) kept.save()
    const status = this.#statusFile?.read() ?? null
    if (status?.status === 'waiting') this.asks.dialogSince(status.statusUpdatedAt)
    else if (status) this.asks.nothingAskedAt(status.statusUpdatedAt)
    this.asks.dropThoseThatRan()
    this.asks.conclude(status?.status ?? null)
    const { waiting: asking, lastSettledAt } = this.asks
    const { holdsMs, ...derived } = deriveActivity(
      { asking, lastSettledAt, status, hooked: this.#hooked, failure: this.#failure },
      Date.now(),
    )
    if (holdsMs) this.#lookIn(holdsMs)
    this.activity = derived.activity
    this.ending = !drained || this.#awaitsHook(status)
    if (derived.activity === 'idle' && !this.ending) this.#rest(status)
    if (!this.asks.incomplete) report({ type: 'asking', open: this.asks.offer() })
    const { ending } = this
    const { limit } = this.#limits
    report({ type: 'activity', ...shownActivity(derived, { asking, ending, limit }) })
    if (this.start) report({ type: 'connected' })
    this.emit('change')
  }

  /** Muster's own Escape has ended the turn, so no hook will. */
  interrupted(): void {
    this.#hooked = 'idle'
    this.look()
  }

  close(): void {
    this.#closed = true
    for (const stop of this.#stops) stop()
    for (const timer of this.#timers) clearTimeout(timer)
    this.asks.close()
    this.#limits.close()
    this.#statusFile?.close()
  }

  /** False if an event has to wait, and with it those that came after. */
  #drain(): boolean {
    const { dir } = this.#context
    for (const { path, at } of listSpool(join(dir, EVENTS_DIR))) {
      const event = readJson(path, HookEvent)
      const failed = event?.hook_event_name === 'StopFailure' && !event.agent_id
      if (failed && !this.#limits.failed(event, at)) {
        this.#lookIn(FLUSH_RETRY_MS)
        return false
      }
      if (event) this.#handle(event, at)
      // Only now, so that an engine that dies first leaves the event to the next one.
      if (event?.hook_event_name === 'SessionStart') renameSync(path, join(dir, START_FILE))
      else rmSync(path, { force: true })
    }
    return true
  }

  #awaitsHook(status: Status | null): boolean {
    if (!status || this.activity !== 'idle' || this.#hooked !== 'working') return false
    const wait = HOOK_LAG_MS - clock.since(status.statusUpdatedAt)
    if (wait > 0) this.#lookIn(wait)
    return wait > 0
  }

  #rest(status: Status | null): void {
    this.#limits.rest()
    if (status) this.#prompt.set({ ...this.prompt, onlyBackground: false })
  }

  #lookIn(ms: number): void {
    if (this.#closed) return
    const timer = setTimeout(() => {
      this.#timers.delete(timer)
      this.#changed()
    }, ms)
    this.#timers.add(timer)
  }

  #changed(): void {
    try {
      this.look()
    } catch (error) {
      console.error('Cannot read the state of a Claude peer:', error)
    }
  }

  #follow(start: SessionStart): void {
    this.start = start
    this.#statusFile ??= new StatusFile(start, this.#context.dir, () => this.#changed())
    this.#statusFile.sessionId = start.session_id
  }

  #handle(event: HookEvent, at: number): void {
    const { report } = this.#context
    if ('permission_mode' in event && event.permission_mode && !('agent_id' in event)) {
      report({ type: 'leniency', leniency: leniencyOf(event.permission_mode) })
    }
    switch (event.hook_event_name) {
      case 'SessionStart': {
        const used = event.source !== 'startup' && event.source !== 'clear'
        if (event.source !== 'compact') this.#hooked = 'idle'
        if (this.start) this.#limits.lift()
        this.#follow(event)
        this.#conversation(event, used)
        break
      }
      case 'UserPromptSubmit':
        this.#hooked = 'working'
        this.#failure = null
        this.#conversation(event, true)
        this.#prompted(withoutPasteMarks(event.prompt), at)
        break
      case 'Stop':
        this.#hooked = 'idle'
        this.#prompt.set({ at, message: null, onlyBackground: event.background_tasks.length > 0 })
        this.#limits.lift()
        this.asks.nothingAskedAt(at)
        report({ type: 'replied', text: event.last_assistant_message ?? '' })
        break
      case 'StopFailure':
        if (event.agent_id) break
        this.#hooked = 'idle'
        this.#failure = event.error
        this.#prompt.set({ ...this.prompt, onlyBackground: true })
        break
      case undefined: {
        const tally = tallied(this.#tally.value, event, this.start, at)
        this.#tally.set(tally)
        report(meterOf(tally))
        break
      }
      default:
        this.asks.toolDone(event, at)
    }
  }

  #conversation(event: { session_id: string; transcript_path: string }, used: boolean): void {
    const conversation = { id: event.session_id, used, transcript: event.transcript_path }
    this.#context.report({ type: 'conversation', conversation })
  }

  #prompted(text: string, at: number): void {
    const { report } = this.#context
    // Claude wakes itself with such a prompt when background work ends.
    const own = text.startsWith('<task-notification>')
    const ids = own ? [] : messagesIn(text).map(({ id }) => id)
    this.#prompt.set({ at, message: ids[0] ?? null, onlyBackground: false })
    if (!own) report({ type: 'prompted', text: withoutEnvelope(text) })
    for (const message of ids) {
      report({ type: 'received', message })
      this.unconfirmed.confirm(message)
    }
  }
}
