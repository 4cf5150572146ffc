import { EventEmitter } from 'node:events'
import { type FSWatcher, renameSync, rmSync, watch } from 'node:fs'
import { join } from 'node:path'
import type { Activity } from '#shared/peer'
import type { SessionContext } from '../contract'
import { messagesIn, withoutEnvelope } from '../envelope'
import { deriveActivity, leniencyOf } from './activity'
import { OpenAsks } from './open-asks'
import { ASKS_DIR, EVENTS_DIR, HookEvent, listSpool, readJson, SessionStart } from './spool'
import { StatusFile } from './status-file'

/** The latest SessionStart event, kept for the next engine. */
const START_FILE = 'session.json'

/** Turns what Claude leaves on disk (hook events, open requests, its status) into session events. */
export class Observer extends EventEmitter<{ change: [] }> {
  readonly asks: OpenAsks
  activity: Activity = 'unknown'
  /** The latest SessionStart: a new object after each clear and compaction. */
  start: SessionStart | null = null
  /** The latest prompt was a message of Muster's, and not typed by the owner. */
  promptWasMessage = false
  readonly #context: SessionContext
  readonly #watchers: FSWatcher[] = []
  readonly #timers = new Set<NodeJS.Timeout>()
  #statusFile: StatusFile | null = null
  #hooked: Activity = 'unknown'
  #failure: string | null = null
  #onlyBackground = false
  #closed = false

  constructor(context: SessionContext) {
    super()
    this.#context = context
    this.asks = new OpenAsks(join(context.dir, ASKS_DIR), context, (ms) => this.#lookIn(ms))
    try {
      for (const name of [EVENTS_DIR, ASKS_DIR]) {
        const watcher = watch(join(context.dir, name), () => this.#changed())
        this.#watchers.push(watcher.on('error', () => {}))
      }
      const earlier = readJson(join(context.dir, START_FILE), SessionStart)
      if (earlier) this.#follow(earlier)
      this.look()
    } catch (error) {
      this.close()
      throw error
    }
  }

  /** No turn is under way, though background agents may keep Claude busy. */
  get betweenTurns(): boolean {
    if (this.activity === 'working') return this.#onlyBackground
    return this.activity === 'idle' || this.activity === 'limited'
  }

  /** It is at its prompt, with a command running in the background. */
  get runsCommand(): boolean {
    return this.#statusFile?.read()?.status === 'shell'
  }

  /** Reads all the evidence there is. It is level-triggered, so looking again is always safe. */
  look(): void {
    if (this.#closed) return
    const { dir, report } = this.#context
    this.asks.scan()
    for (const { path, at } of listSpool(join(dir, EVENTS_DIR))) {
      const event = readJson(path, HookEvent)
      if (event) this.#handle(event, at)
      // Only now, so that an engine that dies first leaves the event to the next one.
      if (event?.hook_event_name === 'SessionStart') renameSync(path, join(dir, START_FILE))
      else rmSync(path, { force: true })
    }
    const status = this.#statusFile?.read() ?? null
    if (status?.status === 'waiting') this.asks.dialogSince(status.statusUpdatedAt)
    else if (status) this.asks.nothingAskedAt(status.statusUpdatedAt)
    this.asks.conclude(status?.status ?? null)
    const { waiting: asking, lastSettledAt } = this.asks
    const { holdsMs, ...derived } = deriveActivity(
      { asking, lastSettledAt, status, hooked: this.#hooked, failure: this.#failure },
      Date.now(),
    )
    if (holdsMs) this.#lookIn(holdsMs)
    this.activity = derived.activity
    if (!this.asks.incomplete) report({ type: 'asking', open: this.asks.offer() })
    report({ type: 'activity', ...derived })
    if (this.start) report({ type: 'connected' })
    this.emit('change')
  }

  close(): void {
    this.#closed = true
    for (const watcher of this.#watchers) watcher.close()
    for (const timer of this.#timers) clearTimeout(timer)
    this.asks.close()
    this.#statusFile?.close()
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
    this.#statusFile ??= new StatusFile(start, () => this.#changed())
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
        this.#follow(event)
        this.#conversation(event, used)
        break
      }
      case 'UserPromptSubmit':
        this.#hooked = 'working'
        this.#failure = null
        this.#onlyBackground = false
        this.#conversation(event, true)
        this.#prompted(event.prompt.replace(/<\/?pasted_content[^>]*>/g, ''))
        break
      case 'Stop':
        this.#hooked = 'idle'
        this.#onlyBackground = event.background_tasks.length > 0
        this.asks.nothingAskedAt(at)
        report({ type: 'replied', text: event.last_assistant_message ?? '' })
        break
      case 'StopFailure':
        this.#hooked = 'idle'
        this.#failure = event.error ?? 'unknown'
        break
      default:
        this.asks.toolDone(event, at)
    }
  }

  #conversation(event: { session_id: string; transcript_path: string }, used: boolean): void {
    const conversation = { id: event.session_id, used, transcript: event.transcript_path }
    this.#context.report({ type: 'conversation', conversation })
  }

  #prompted(prompt: string): void {
    // Claude wakes itself with such a prompt when background work ends.
    if (prompt.startsWith('<task-notification>')) return
    this.#context.report({ type: 'prompted', text: withoutEnvelope(prompt) })
    const message = messagesIn(prompt)[0]?.id ?? null
    this.promptWasMessage = message !== null
    if (message) this.#context.report({ type: 'received', message })
  }
}
