import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import type { Limit } from '#shared/limit'
import { messageOf, Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import type { LimitReport, SessionContext } from '../contract'
import { isNobodyThere } from './app-server'
import { Channel } from './channel'
import { Conversation } from './conversation'
import { type Served, updateNotes } from './launch-notes'
import { OpenRequests } from './open-requests'
import {
  LoadedThreads,
  latestTurns,
  type Notification,
  OpenedThread,
  ReadThread,
  type ServerRequest,
  type Thread,
} from './protocol'
import { activityOf } from './standing'

/** How far back an engine looks for what happened without it. */
const CATCH_UP_TURNS = 10

const SERVER_GONE = "Codex's app-server has ended or hung up."

/** `lost`: it hung up after all had been well. */
export type Failure = 'nobody-there' | 'lost' | 'other'

/**
 * Follows an app-server's threads, and reports on the one in the pane.
 *
 * All that the server says is handled in order, in one queue. Joining a thread is a job of that
 * queue too, so its snapshot is never applied on top of later news.
 */
export class Observer extends EventEmitter<{ change: [] }> {
  readonly requests: OpenRequests
  readonly channel: Channel
  readonly #context: SessionContext
  readonly #notes: Served
  readonly #failed: (failure: Failure) => void
  readonly #jobs = new Serial()
  readonly #joined = new Map<string, Thread>()
  #conversation: Conversation | null = null
  #problem: string | null = null
  #closed = false
  #published = ''
  #publishedLimit: LimitReport | null = null

  constructor(context: SessionContext, notes: Served, failed: (failure: Failure) => void) {
    super()
    this.#failed = failed
    this.#context = context
    this.#notes = notes
    this.requests = new OpenRequests(context.report, () => this.#enqueue(() => {}))
    this.channel = new Channel(notes.socket)
    this.channel.on('notification', (news) => this.#enqueue(() => this.#hear(news)))
    this.channel.on('request', (request) => this.#enqueue(() => this.#asked(request)))
    this.channel.on('lost', (refusal) =>
      this.#enqueue(() =>
        refusal
          ? this.#giveUp('other', `${refusal} Its pane still works.`)
          : this.#giveUp('lost', SERVER_GONE),
      ),
    )
    const opening = this.channel.open()
    this.#enqueue(() => opening.then(() => this.#catchUp()))
  }

  /** Why the channel is of no more use, if it is not. */
  get problem(): string | null {
    return this.#problem
  }

  get limit(): Limit | null {
    return this.#conversation?.limits.setback?.limit ?? null
  }

  get plan(): string | null {
    return this.#problem ? null : (this.#conversation?.plan ?? null)
  }

  /** The conversation in the pane. Throws while there is none to act on. */
  get conversation(): Conversation {
    if (this.#conversation && !this.#problem) return this.#conversation
    throw new Refusal('conflict', this.#problem ?? 'Muster is still connecting to Codex.')
  }

  /** Returns once all that the server has said until now is reported. */
  async refresh(): Promise<void> {
    await this.#jobs.run(() => {})
    if (!this.#problem) await this.channel.call('thread/loaded/list', {})
    while (!this.#jobs.idle) await this.#jobs.run(() => {})
    this.#publish()
  }

  close(): void {
    this.#closed = true
    this.requests.clear()
    this.channel.close()
  }

  #enqueue(job: () => void | Promise<void>): void {
    void this.#jobs
      .run(() => (this.#problem || this.#closed ? undefined : job()))
      .catch((error: unknown) =>
        isNobodyThere(error)
          ? this.#giveUp('nobody-there', SERVER_GONE)
          : this.#giveUp('other', `${messageOf(error).replace(/\.$/, '')}. Its pane still works.`),
      )
      .then(() => this.#publish())
      .catch(console.error)
  }

  #giveUp(failure: Failure, problem: string): void {
    if (this.#problem || this.#closed) return
    this.#problem = problem
    this.requests.clear()
    this.channel.close()
    this.#failed(failure)
  }

  async #catchUp(): Promise<void> {
    const { thread: noted, earlierThreads } = this.#notes
    const { data: loaded } = await this.channel.read('thread/loaded/list', {}, LoadedThreads)
    await this.#join(noted)
    // Ids sort by age, so the newest conversation that began in the pane is followed last.
    for (const id of loaded.toSorted()) {
      if (!earlierThreads.includes(id)) await this.#join(id)
    }
  }

  async #join(threadId: string): Promise<void> {
    if (this.#joined.has(threadId)) return
    const found = await this.channel
      .read('thread/read', { threadId }, ReadThread)
      .catch((error: unknown) => {
        // A chore's thread may be gone already.
        if (threadId === this.#notes.thread) throw error
      })
    if (!found || found.thread.ephemeral) return
    if (!found.thread.parentThreadId) return this.#follow(found.thread)
    // A subagent's cannot be joined before its first turn, which brings us here again.
    await this.#subscribe(threadId).catch(() => {})
  }

  async #subscribe(threadId: string): Promise<OpenedThread> {
    const params = { threadId, ...latestTurns(CATCH_UP_TURNS) }
    const opened = await this.channel.read('thread/resume', params, OpenedThread)
    // Open requests are replayed after that answer. This one comes after the last of them.
    await this.channel.call('thread/resume', { threadId, excludeTurns: true })
    this.#joined.set(threadId, opened.thread)
    for (const item of opened.turns.at(-1)?.items ?? []) this.requests.itemStarted(item)
    return opened
  }

  /** Takes this thread for the one in the pane. */
  async #follow({ id: threadId, name }: Thread): Promise<void> {
    const notes = this.#notes
    if (!name) await this.channel.call('thread/name/set', { threadId, name: notes.name })
    const opened = await this.#subscribe(threadId)
    if (threadId !== notes.thread) {
      // The TUI gives a new conversation the permissions of the user's own configuration.
      const named = notes.profile && { permissions: notes.profile, sandboxPolicy: null }
      await this.channel.call('thread/settings/update', {
        threadId,
        ...notes.permissions,
        ...named,
      })
      opened.permissions = notes.permissions
      if (!this.#conversation?.busy) await this.#leave(notes.thread)
      notes.earlierThreads = [...notes.earlierThreads.filter((id) => id !== threadId), notes.thread]
      notes.thread = threadId
      // Only its latest turn can be news, and not one that a fork has inherited.
      const news = (opened.turns.at(-1)?.id ?? '') > threadId
      notes.reportedTurn = opened.turns.at(news ? -2 : -1)?.id ?? null
      notes.setback = null
    }
    if (this.#closed) return
    this.#conversation = new Conversation(opened, notes, this.#context.report)
    this.#noteReported(opened.turns.findLast(({ status }) => status !== 'inProgress')?.id ?? null)
  }

  /** The server unloads a thread only once no client follows it. */
  async #leave(threadId: string): Promise<void> {
    this.#joined.delete(threadId)
    await this.channel.call('thread/unsubscribe', { threadId })
  }

  #noteReported(turn: string | null): void {
    this.#notes.reportedTurn = turn
    this.#notes.setback = this.#conversation?.limits.setback ?? null
    updateNotes(this.#context.dir, this.#notes)
  }

  async #hear(news: Notification): Promise<void> {
    const { method, params } = news
    // News that names no thread is of the server or the account.
    const current = !('threadId' in params) || params.threadId === this.#conversation?.id
    if (current) this.#conversation?.hear(news)
    switch (method) {
      case 'thread/started':
        if (!params.thread.ephemeral) await this.#join(params.thread.id)
        return
      case 'thread/status/changed':
        // The only sign that the pane has turned to a conversation that exists.
        if (!current && params.status.type === 'active') await this.#join(params.threadId)
        return
      case 'turn/completed':
        this.requests.turnEnded(params.turn.id)
        if (current) this.#noteReported(params.turn.id)
        else if (this.#notes.earlierThreads.includes(params.threadId))
          await this.#leave(params.threadId)
        return
      case 'item/started':
        return this.requests.itemStarted(params.item)
      case 'item/completed':
        return this.requests.itemEnded(params.item)
      case 'item/commandExecution/outputDelta':
        return this.requests.running(params.itemId)
      case 'serverRequest/resolved':
        return this.requests.resolved(params.requestId)
    }
  }

  #asked(request: ServerRequest): void {
    const thread = this.#joined.get(request.params.threadId)
    const subagent = thread?.parentThreadId ? (thread.agentNickname ?? 'subagent') : null
    this.requests.add(request, { cwd: this.#notes.cwd, subagent })
  }

  /** Not while news waits in the queue: a request that is left out counts as settled for good. */
  #publish(): void {
    if (this.#closed || !this.#jobs.idle) return
    this.#publishLimit()
    const open = this.requests.cards()
    const doing =
      this.#problem || !this.#conversation
        ? { activity: 'unknown' as const, detail: this.#problem }
        : activityOf({
            ...this.#conversation,
            limit: this.limit,
            requests: this.requests.count,
            cards: open.length,
          })
    const state = JSON.stringify([doing, open.map(({ key }) => key)])
    if (state !== this.#published) {
      this.#published = state
      this.#context.report({ type: 'asking', open })
      this.#context.report({ type: 'activity', ...doing })
      if (!this.#problem) this.#context.report({ type: 'connected' })
    }
    this.emit('change')
  }

  #publishLimit(): void {
    const report = this.#conversation?.limits.report
    if (!report || isDeepStrictEqual(report, this.#publishedLimit)) return
    this.#publishedLimit = report
    this.#noteReported(this.#notes.reportedTurn)
    this.#context.report(report)
  }
}
