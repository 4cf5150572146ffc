import { rmSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import type { Decision } from '#shared/approval'
import type { OpenAsk } from '../contract'
import { toAsk, toReply } from './asks'
import { isAlive, listSpool, readJson, ToolCall } from './spool'

interface Entry extends OpenAsk {
  path: string
  call: ToolCall
  /** What the hook prints: a decision, or nothing once the request is settled elsewhere. */
  reply: Promise<string>
  settle(reply: string): void
  answered: boolean
  /** A background subagent's request has no dialog, so it outlasts both dialogs and turns. */
  hasDialog: boolean
}

/** A dialog opens and its hook starts within this of each other. */
const SAME_MOMENT_MS = 1000

/**
 * The permission requests whose hooks are waiting, one file each.
 *
 * No or Escape in the pane ends the hook, which removes its file. Yes in the pane leaves the hook
 * running, so that request is dropped on other evidence.
 */
export class OpenAsks {
  readonly #dir: string
  readonly #entries = new Map<string, Entry>()

  constructor(dir: string) {
    this.#dir = dir
  }

  get open(): OpenAsk[] {
    return [...this.#entries.values()].map(({ key, askedAt, ask }) => ({ key, askedAt, ask }))
  }

  get waiting(): boolean {
    return [...this.#entries.values()].some((entry) => !entry.answered)
  }

  scan(): void {
    const files = listSpool(this.#dir).filter(({ key }) => isAlive(Number.parseInt(key, 10)))
    for (const entry of this.#entries.values()) {
      if (!files.some(({ key }) => key === entry.key)) this.#drop(entry)
    }
    for (const { key, path, at } of files) {
      const call = this.#entries.has(key) ? null : readJson(path, ToolCall)
      if (!call) continue
      let settle: Entry['settle'] = () => {}
      const reply = new Promise<string>((resolve) => {
        settle = resolve
      })
      const ask = toAsk(call)
      const state = { answered: false, hasDialog: !call.agent_id }
      this.#entries.set(key, { key, path, askedAt: at, call, ask, reply, settle, ...state })
    }
  }

  reply(key: string): Promise<string> {
    return this.#entries.get(key)?.reply ?? Promise.resolve('')
  }

  answer(key: string, decision: Decision): void {
    const entry = this.#entries.get(key)
    if (!entry) return
    entry.answered = true
    entry.settle(toReply(entry.call, decision))
  }

  /** A tool has run, so its request was allowed. The event names no request; its input does. */
  toolDone(done: ToolCall, at: number): void {
    const entry = [...this.#entries.values()].find(
      ({ call, askedAt }) =>
        askedAt <= at &&
        call.agent_id === done.agent_id &&
        call.tool_name === done.tool_name &&
        isDeepStrictEqual(call.tool_input, done.tool_input),
    )
    if (entry) this.#drop(entry)
  }

  /** A dialog opened at this time. If it is not the main agent's, it is a foreground subagent's. */
  dialogSince(at: number): void {
    const entries = [...this.#entries.values()]
    if (entries.some(({ call }) => !call.agent_id)) return
    for (const entry of entries) entry.hasDialog ||= entry.askedAt > at - SAME_MOMENT_MS
  }

  /** Claude showed no dialog at this time, so whatever it asked before is settled. */
  nothingAskedAt(at: number): void {
    for (const entry of this.#entries.values()) {
      if (entry.askedAt < at && entry.hasDialog) this.#drop(entry)
    }
  }

  #drop(entry: Entry): void {
    this.#entries.delete(entry.key)
    rmSync(entry.path, { force: true })
    entry.settle('')
  }
}
