import { setTimeout as sleep } from 'node:timers/promises'
import type { Ask, Decision } from '#shared/approval'
import { denial } from '../ask-wording'
import type { OpenAsk } from '../contract'
import { Message, PermissionRequest, QuestionRequest, SessionInfo, type Statuses } from './api'
import { type Origin, permissionAsk, questionAsk, type ToolCall } from './asks'
import { type Channel, nullIfMissing } from './channel'
import type { Launch } from './launch-files'

/** A tool can ask a moment before its input is stored, and the card is better for having that. */
const INPUT_WAIT = { tries: 20, ms: 100 }

export type Pending = PermissionRequest | QuestionRequest

/** OpenCode's open permission requests and questions, as cards, and the way to answer them. */
export class OpenAsks {
  readonly #channel: Channel
  readonly #launch: Launch
  #open = new Map<string, OpenAsk>()

  constructor(channel: Channel, launch: Launch) {
    this.#channel = channel
    this.#launch = launch
  }

  get all(): OpenAsk[] {
    return [...this.#open.values()]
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
    const open = new Map<string, OpenAsk>()
    for (const request of pending) {
      const key = request.id
      if (request.sessionID in statuses) {
        const known = this.#open.get(key)
        open.set(key, known ?? { key, askedAt: Date.now(), ask: await this.#describe(request) })
      } else {
        await this.#dismiss(request)
      }
    }
    this.#open = open
  }

  async answer(key: string, decision: Decision): Promise<void> {
    const ask = this.#open.get(key)?.ask
    if (!ask) return
    const route = ask.kind === 'question' ? 'question' : 'permission'
    await this.#channel.post(`/${route}/${key}/reply`, toReply(ask, decision)).catch(nullIfMissing)
  }

  /** An interrupt leaves the turn's requests listed, and their dialog in the pane. */
  async #dismiss(request: Pending): Promise<void> {
    const dismissal =
      'questions' in request
        ? this.#channel.post(`/question/${request.id}/reject`)
        : this.#channel.post(`/permission/${request.id}/reply`, { reply: 'reject' })
    await dismissal.catch(nullIfMissing)
  }

  async #describe(request: Pending): Promise<Ask> {
    const { parentID, agent } = await this.#channel.get(
      `/session/${request.sessionID}`,
      SessionInfo,
    )
    const subagent = parentID ? (agent ?? 'subagent') : null
    const origin: Origin = { cwd: this.#launch.cwd, subagent }
    if ('questions' in request) return questionAsk(request, origin)
    return permissionAsk(request, await this.#callOf(request), origin)
  }

  async #callOf({ sessionID, tool }: PermissionRequest): Promise<ToolCall | null> {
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

function toReply({ kind, questions }: Ask, decision: Decision): object {
  if (decision.verdict === 'allow') {
    const answers = decision.answers?.map((answer) => [answer])
    return kind === 'question' ? { answers } : { reply: 'once' }
  }
  const message = denial(decision)
  // Rejecting a question carries no reason, so the denial goes as its answer.
  return kind === 'question'
    ? { answers: questions.map(() => [message]) }
    : { reply: 'reject', message }
}
