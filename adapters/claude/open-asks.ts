import { rmSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import type { Ask, Decision } from '#shared/approval'
import { Refusal } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import type { OpenAsk, SessionContext } from '../contract'
import { isAlive } from '../liveness'
import { allowedWith, toAsk, toReply } from './asks'
import { paneVerdict } from './pane-verdict'
import type { PermissionDialog } from './permission-dialog'
import { ANSWER_REWRITES, listSpool, readJson, type Spooled, ToolCall } from './spool'
import { ToolRuns } from './tool-runs'
import { commandToRead, followDialog, vet } from './vetting'

interface Entry extends Spooled {
  call: ToolCall
  /** Null until it is known who may answer. Only then is it reported. */
  ask: Ask | null
  /** What the hook prints: a decision, or nothing once the request is settled elsewhere. */
  reply: Promise<string>
  settle(reply: string): void
  stopReading?(): void
  offered: boolean
  answered: boolean
  /** A background subagent's request has no dialog, so it outlasts both dialogs and turns. */
  hasDialog: boolean
  hookAlive: boolean
  interrupted: boolean
  /** When it left the pane with no answer of ours. */
  leftAt: number | null
}

/** A dialog opens and its hook starts within this of each other. */
const SAME_MOMENT_MS = 1000
/** After an answer in the pane, Claude's status and the hook's fate are both known within this. */
const AFTERMATH_MS = 500
/** A tool that ran and ended the turn within that time is in the transcript by this. */
const RECORDED_MS = 1500
/** The breaker gives up after 120 s, which looks like Yes. */
const BREAKER_GIVES_UP_MS = 115_000

/**
 * The permission requests whose hooks are waiting, one file each.
 *
 * No or Escape in the pane ends the hook, which removes its file. Yes in the pane leaves the hook
 * running, so that request is dropped on other evidence.
 */
export class OpenAsks {
  /** When a request was last answered or dropped. */
  lastSettledAt = 0
  readonly #dir: string
  readonly #context: SessionContext
  readonly #lookIn: (ms: number) => void
  readonly #since = Date.now()
  readonly #entries = new Map<string, Entry>()
  readonly #runs = new ToolRuns(() => this.#lookIn(0))

  constructor(dir: string, context: SessionContext, lookIn: (ms: number) => void) {
    this.#dir = dir
    this.#context = context
    this.#lookIn = lookIn
  }

  /** The open requests. One that no rule answers at once is `waiting` from the next look on. */
  offer(): OpenAsk[] {
    const fresh = this.#all.filter(({ ask, offered }) => ask && !offered)
    for (const entry of fresh) entry.offered = true
    if (fresh.length > 0) this.#lookIn(0)
    return this.#all.flatMap(({ key, at, ask }) => (ask ? [{ key, askedAt: at, ask }] : []))
  }

  /** An offer would lack a request that an earlier engine may have stored, and so withdraw it. */
  get incomplete(): boolean {
    return this.#all.some(({ ask, at }) => !ask && clock.compare(at, this.#since) < 0)
  }

  get waiting(): boolean {
    return this.#all.some(({ offered, answered, leftAt }) => offered && !answered && !leftAt)
  }

  get #all(): Entry[] {
    return [...this.#entries.values()]
  }

  scan(): void {
    const files = listSpool(this.#dir).filter(({ key }) => isAlive(Number.parseInt(key, 10)))
    for (const entry of this.#all) {
      entry.hookAlive = files.some(({ key }) => key === entry.key)
      if (!entry.hookAlive) this.#leave(entry, Date.now())
    }
    for (const file of files) {
      const call = this.#entries.has(file.key) ? null : readJson(file.path, ToolCall)
      if (call) this.#add(file, call)
    }
  }

  reply(key: string): Promise<string> {
    return this.#entries.get(key)?.reply ?? Promise.resolve('')
  }

  check(key: string): void {
    if (this.#entries.get(key)?.leftAt !== null)
      throw new Refusal('conflict', 'Too late: that request has just been settled in the pane.')
  }

  answer(key: string, decision: Decision): void {
    const entry = this.#entries.get(key)
    if (!entry) return
    entry.answered = true
    this.lastSettledAt = Date.now()
    entry.settle(toReply(entry.call, decision))
  }

  /** Muster's own Escape is coming, which is no answer. */
  interrupting(): void {
    for (const entry of this.#all) entry.interrupted = !entry.leftAt
  }

  /** A tool has run, so its request was allowed. The event names no request; its input does. */
  toolDone(done: ToolCall, doneAt: number): void {
    const entry = this.#all.find(
      ({ call, at }) =>
        clock.compare(at, doneAt) <= 0 &&
        call.agent_id === done.agent_id &&
        call.tool_name === done.tool_name &&
        (ANSWER_REWRITES.includes(call.tool_name) ||
          isDeepStrictEqual(call.tool_input, done.tool_input)),
    )
    if (entry) this.#drop(entry, entry.answered ? null : allowedWith(done))
  }

  /** The same for the tools that have no hook, whose results are in the transcript. */
  dropThoseThatRan(): void {
    const open = this.#all
      .filter(({ call, answered }) => !answered && !ANSWER_REWRITES.includes(call.tool_name))
      .map((entry) => ({ ...entry, entry, abandoned: entry.hookAlive && entry.leftAt !== null }))
    for (const { entry } of this.#runs.among(open)) this.#drop(entry, allowedWith(entry.call))
  }

  /** A dialog opened at this time. If it is not the main agent's, it is a foreground subagent's. */
  dialogSince(at: number): void {
    const entries = this.#all.filter(({ leftAt }) => !leftAt)
    if (entries.some(({ call }) => !call.agent_id)) return
    for (const entry of entries)
      entry.hasDialog ||=
        clock.compare(entry.at, at) > 0 || Math.abs(at - entry.at) < SAME_MOMENT_MS
  }

  /** Claude showed no dialog at this time, so whatever it asked before is settled. */
  nothingAskedAt(at: number): void {
    for (const entry of this.#all)
      if (clock.compare(entry.at, at) < 0 && entry.hasDialog) this.#leave(entry, at)
  }

  /** Drops those that left the pane a moment ago, each with its answer if that is clear. */
  conclude(status: string | null): void {
    for (const entry of this.#all) {
      if (!entry.leftAt) continue
      const mayHaveRun = entry.hookAlive && status !== 'busy'
      const wait = (mayHaveRun ? RECORDED_MS : AFTERMATH_MS) - clock.since(entry.leftAt)
      if (wait > 0) {
        this.#lookIn(wait)
        continue
      }
      const { call, hookAlive, interrupted, hasDialog } = entry
      const breaker = hookAlive && call.permission_mode === 'bypassPermissions'
      // By either clock, so that no jump makes a timeout look like the owner's Yes.
      const openMs = Math.max(
        entry.leftAt - entry.at,
        clock.carry(entry.leftAt) - clock.carry(entry.at),
      )
      const timedOut = breaker && openMs > BREAKER_GIVES_UP_MS
      const otherCause = interrupted || timedOut || !hasDialog
      this.#drop(entry, paneVerdict({ hookAlive, status, otherCause }))
    }
  }

  close(): void {
    this.#runs.close()
    for (const entry of this.#all) entry.stopReading?.()
  }

  #add(file: Spooled, call: ToolCall): void {
    let settle: Entry['settle'] = () => {}
    const reply = new Promise<string>((resolve) => {
      settle = resolve
    })
    const entry: Entry = {
      ...file,
      call,
      ask: null,
      reply,
      settle,
      leftAt: null,
      offered: false,
      answered: false,
      hasDialog: !call.agent_id,
      hookAlive: true,
      interrupted: false,
    }
    this.#entries.set(file.key, entry)
    const admit = (dialog: PermissionDialog | null): void => {
      const ask = toAsk(call)
      const vetting = vet(call, dialog, Date.now())
      entry.ask = { ...ask, ...vetting, details: [...ask.details, ...vetting.details] }
    }
    const command = commandToRead(call)
    if (command === null) {
      admit(null)
      return
    }
    entry.stopReading = followDialog(this.#context.pane, command, (dialog) => {
      if (!entry.leftAt) admit(dialog)
      this.#lookIn(0)
    })
  }

  #leave(entry: Entry, at: number): void {
    if (entry.answered) this.#drop(entry, null)
    else entry.leftAt ??= at
  }

  #drop(entry: Entry, inPane: Decision | null): void {
    if (inPane) this.#context.report({ type: 'answered', key: entry.key, decision: inPane })
    entry.stopReading?.()
    this.#entries.delete(entry.key)
    this.lastSettledAt = Date.now()
    rmSync(entry.path, { force: true })
    entry.settle('')
  }
}
