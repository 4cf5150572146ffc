import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import type { Ask, Decision } from '#shared/approval'
import { denial } from '../ask-wording'
import type { OpenAsk } from '../contract'
import { Message, PermissionRequest, QuestionRequest, SessionInfo, type Statuses } from './api'
import { type Origin, permissionAsk, type ToolCall } from './asks'
import { type Channel, nullIfMissing } from './channel'
import type { Launch } from './launch-files'
import { PaneAnswers, type Pending } from './pane-answers'
import { answersFor, questionAsk } from './questions'
import { voiceOf } from './voice'

/** A tool can ask a moment before its input is stored, and the card is better for having that. */
const INPUT_WAIT = { tries: 20, ms: 100 }

const Paths = z.object({ worktree: z.string() })

type Open = OpenAsk & { request: Pending }

/** OpenCode's open permission requests and questions, as cards, and the way to answer them. */
export class OpenAsks {
  readonly paneAnswers = new PaneAnswers()
  readonly #channel: Channel
  readonly #launch: Launch
  #open = new Map<string, Open>()

  constructor(channel: Channel, launch: Launch) {
    this.#channel = channel
    this.#launch = launch
  }

  get all(): OpenAsk[] {
    return [...this.#open.values()].map(({ request: _request, ...open }) => open)
  }

  /** A yolo peer's permission requests are left out: its TUI grants them within moments. */
  async pending(): Promise<Pending[]> {
    const [permissions, questions] = await Promise.all([
      this.#launch.gated ? this.#channel.get('/permission', PermissionRequest.array()) : [],
      this.#channel.get('/question', QuestionRequest.array()),
    ])
    return [...permissions, ...questions]
  }

  /** The statuses must be newer than the requests, or a new request could pass for a leftover. */
  async update(pending: Pending[], statuses: Statuses): Promise<void> {
    const open = new Map<string, Open>()
    for (const request of pending) {
      const key = request.id
      if (request.sessionID in statuses) {
        const known = this.#open.get(key)
        const ask = known?.ask ?? (await this.#describe(request))
        open.set(key, known ?? { key, askedAt: Date.now(), ask, request })
        this.paneAnswers.watch(request, ask)
      } else {
        // An interrupt leaves the turn's requests listed, and their dialog in the pane.
        await this.#reply(request, null)
      }
    }
    this.#open = open
  }

  check(key: string, decision: Decision): void {
    const open = this.#open.get(key)
    if (open && 'questions' in open.request) answersFor(open.request, open.ask, decision)
  }

  async answer(key: string, decision: Decision): Promise<void> {
    const open = this.#open.get(key)
    if (!open) return
    const { request, ask } = open
    if (!('questions' in request)) {
      const refusal = { reply: 'reject', message: denial(decision) }
      await this.#reply(request, decision.verdict === 'allow' ? { reply: 'once' } : refusal)
      return
    }
    const answers = answersFor(request, ask, decision)
    const taken = await this.#reply(request, answers && { answers })
    if (taken && !answers && decision.verdict === 'deny' && decision.reason?.trim()) {
      await this.#explain(request.sessionID, denial(decision))
    }
  }

  /** With no body it rejects. False if the request has been answered already. */
  #reply(request: Pending, body: object | null): Promise<boolean> {
    const sending =
      'questions' in request
        ? this.#channel.post(`/question/${request.id}/${body ? 'reply' : 'reject'}`, body ?? {})
        : this.#channel.post(`/permission/${request.id}/reply`, body ?? { reply: 'reject' })
    const taken = sending.then(() => true, nullIfMissing).then(Boolean)
    this.paneAnswers.replying(request.id, taken)
    return taken
  }

  /** To the agent that asked: the default one would take a plan out of planning. */
  async #explain(session: string, text: string): Promise<void> {
    const voice = await voiceOf(this.#channel, session, null)
    const prompt = { ...voice, parts: [{ type: 'text', text }] }
    await this.#channel.post(`/session/${session}/prompt_async`, prompt)
  }

  async #describe(request: Pending): Promise<Ask> {
    const { parentID, agent } = await this.#channel.get(
      `/session/${request.sessionID}`,
      SessionInfo,
    )
    const subagent = parentID ? (agent ?? 'subagent') : null
    const origin: Origin = { cwd: this.#launch.cwd, subagent }
    const call = await this.#callOf(request)
    if (!('questions' in request)) return permissionAsk(request, call, origin)
    const { worktree } = await this.#channel.get('/path', Paths)
    return questionAsk(request, call, origin, worktree)
  }

  async #callOf({ sessionID, tool }: Pending): Promise<ToolCall | null> {
    for (let tries = 0; tool && tries < INPUT_WAIT.tries; tries++) {
      const message = await this.#channel
        .get(`/session/${sessionID}/message/${tool.messageID}`, Message)
        .catch(nullIfMissing)
      const part = message?.parts.findLast(({ callID }) => callID === tool.callID)
      if (part?.tool && part.state && part.state.status !== 'pending') {
        return { tool: part.tool, input: part.state.input }
      }
      await sleep(INPUT_WAIT.ms)
    }
    return null
  }
}
