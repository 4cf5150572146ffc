import { EventEmitter, once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '#shared/refusal'
import { anthropic } from './anthropic'
import { chatCompletions } from './chat-completions'
import {
  type Author,
  type MessageReply,
  type ModelRequest,
  message,
  type ToolResult,
} from './conversation'
import type { Dialect } from './dialect'
import { followDirectives } from './directives'
import { responses } from './responses'

const DIALECTS: Dialect[] = [anthropic, responses, chatCompletions]

const CHORE_REPLIES: Record<Exclude<ModelRequest['purpose'], 'turn'>, string> = {
  title: '{"title":"Scripted session"}',
  suggestion: 'run the tests',
  summary: '<summary>A scripted conversation.</summary>',
  other: 'OK.',
}

/** Stands in for a model's API on loopback, so that real agent CLIs run with no account. */
export class ScriptedModel {
  /** Everything received, oldest first. */
  readonly requests: ModelRequest[] = []
  readonly #author: Author
  readonly #limits = new Map<string, number>()
  readonly #releases = new EventEmitter().setMaxListeners(0)
  readonly #server = createServer((request, response) => void this.#serve(request, response))

  private constructor(author: Author) {
    this.#author = author
  }

  static async start(author: Author = followDirectives): Promise<ScriptedModel> {
    const model = new ScriptedModel(author)
    await once(model.#server.listen(0, '127.0.0.1'), 'listening')
    return model
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  /** The requests that belong to conversations, without the agents' chores. */
  get turns(): ModelRequest[] {
    return this.requests.filter(({ purpose }) => purpose === 'turn')
  }

  /** Each prompt, once for every request that it awaited a reply in. */
  get userTexts(): string[] {
    return this.turns.flatMap((turn) => turn.userTexts)
  }

  get toolResults(): ToolResult[] {
    return this.turns.flatMap((turn) => turn.toolResults)
  }

  /** How many replies are being held open. */
  get held(): number {
    return this.#releases.listenerCount('release')
  }

  /** Finishes the replies that are held now. */
  release(): void {
    this.#releases.emit('release')
  }

  /** Rate-limits the API at this path alone, whatever it is asked. */
  limit(path: string, until: number): void {
    this.#limits.set(path, until)
  }

  async close(): Promise<void> {
    const closed = once(this.#server.close(), 'close')
    this.#server.closeAllConnections()
    await closed
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0]
    const dialect = DIALECTS.find((candidate) => candidate.path === path)
    if (!dialect || incoming.method !== 'POST') {
      response.writeHead(404).end(`The scripted model has no ${incoming.method} ${path}.`)
      return
    }
    const refuse = (status: number, reason: string, until?: number): void => {
      const limit = until === undefined ? undefined : dialect.rateLimit(until)
      response.writeHead(status, { 'content-type': 'application/json', ...limit?.headers })
      response.end(JSON.stringify(limit?.body ?? dialect.errorBody(status, reason)))
    }
    const hangUp = new AbortController()
    response.once('close', () => hangUp.abort())
    try {
      const { request, respond } = dialect.accept(await json(incoming), incoming.headers)
      this.requests.push(request)
      const until = this.#limits.get(dialect.path) ?? 0
      if (Date.now() < until) return refuse(429, 'Scripted limit', until)
      const reply =
        request.purpose === 'turn' ? this.#author(request) : message(CHORE_REPLIES[request.purpose])
      if (reply.type === 'error')
        return refuse(reply.status, `Scripted error ${reply.status}`, reply.until)
      const wire = respond({ text: this.#speak(reply, hangUp.signal), calls: reply.calls })
      response.writeHead(200, { 'content-type': wire.contentType })
      for await (const chunk of wire.body) response.write(chunk)
      response.end()
    } catch (error) {
      // Once the reply has begun, the only failure is the agent hanging up, as on an interrupt.
      if (response.headersSent) response.destroy()
      else refuse(400, messageOf(error))
    }
  }

  async *#speak({ text, pace }: MessageReply, signal: AbortSignal): AsyncIterable<string> {
    if (pace === 'held' || pace === 0) {
      if (text) yield text
      if (pace === 'held') await once(this.#releases, 'release', { signal })
      return
    }
    const words = text.split(/(?<=\s)(?=\S)/)
    for (const word of words) {
      yield word
      await sleep(pace / words.length, undefined, { signal })
    }
  }
}
