import { type IncomingMessage, request } from 'node:http'
import type { z } from 'zod'
import { parseBoundedJson } from '#shared/json'
import { describeIssue, Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import { linesOf, readRecord } from '../bounded-input'
import { isAlive } from '../liveness'
import type { Launch, Listener } from './launch-files'

export const HOST = '127.0.0.1'
export const USERNAME = 'opencode'

/** A request that takes longer than this has met a server that hangs. */
const ANSWER_MS = 30_000
/** A socket also times out when the engine was frozen, with its answer unread. */
const LAST_CHANCE_MS = 2000

const EVENT = 'An event from OpenCode'

class HttpRefusal extends Refusal {
  readonly status: number

  constructor(status: number, path: string) {
    super('failed', `OpenCode answered ${path} with HTTP ${status}.`)
    this.status = status
  }
}

/** For `catch`, where a thing that is gone, or not there yet, is no failure. */
export function nullIfMissing(error: unknown): null {
  if (error instanceof HttpRefusal && error.status === 404) return null
  throw error
}

/**
 * OpenCode's HTTP API. Any process can take a free port, so the password goes out only while the
 * process that is known to have bound this one is alive.
 */
export class Channel {
  readonly #address: Pick<Launch, 'port' | 'password'>
  readonly #listener: () => Listener | null
  readonly #closing: AbortSignal

  constructor(
    address: Pick<Launch, 'port' | 'password'>,
    listener: () => Listener | null,
    closing: AbortSignal,
  ) {
    this.#address = address
    this.#listener = listener
    this.#closing = closing
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    const parsed = schema.safeParse(await this.#ask(path, null, ANSWER_MS))
    if (parsed.success) return parsed.data
    const issue = describeIssue(parsed.error)
    throw new Refusal('failed', `OpenCode's answer to ${path} is not understood (${issue}).`)
  }

  post(path: string, body: object = {}, patienceMs = ANSWER_MS): Promise<unknown> {
    return this.#ask(path, body, patienceMs)
  }

  /** The server-sent events, until the stream ends. Heartbeats keep a healthy one from timing out. */
  async *events(): AsyncIterable<unknown> {
    const response = await this.#send('/event', null, 2 * ANSWER_MS)
    try {
      for await (const line of linesOf(response, EVENT)) {
        if (line.startsWith('data:')) yield jsonIn(line.slice('data:'.length), EVENT)
      }
    } finally {
      response.destroy()
    }
  }

  async #ask(path: string, body: object | null, timeout: number): Promise<unknown> {
    const what = `OpenCode's answer to ${path}`
    const answer = await readRecord(await this.#send(path, body, timeout), what)
    return answer ? jsonIn(answer, what) : null
  }

  #send(path: string, body: object | null, timeout: number): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const listener = this.#listener()
      if (!listener || !isAlive(listener.pid)) {
        throw new Refusal('failed', 'OpenCode is not listening.')
      }
      const outgoing = request({
        host: HOST,
        port: this.#address.port,
        auth: `${USERNAME}:${this.#address.password}`,
        method: body ? 'POST' : 'GET',
        headers: body ? { 'content-type': 'application/json' } : {},
        path,
        timeout,
        agent: false,
        signal: this.#closing,
      })
      outgoing.on('error', reject)
      outgoing.on('socket', (socket) =>
        socket.on('timeout', () => {
          const { bytesRead } = socket
          patience(LAST_CHANCE_MS, () => {
            if (socket.bytesRead === bytesRead)
              outgoing.destroy(new Refusal('failed', `OpenCode did not answer ${path}.`))
          })
        }),
      )
      outgoing.on('response', (response) => {
        const status = response.statusCode ?? 0
        if (status < 300) return resolve(response)
        response.destroy()
        reject(new HttpRefusal(status, path))
      })
      outgoing.end(body ? JSON.stringify(body) : undefined)
    })
  }
}

function jsonIn(text: string, what: string): unknown {
  try {
    return parseBoundedJson(text)
  } catch (error) {
    const reason = error instanceof Refusal ? error.message : 'It is not JSON.'
    throw new Refusal('failed', `${what} is refused. ${reason}`)
  }
}
