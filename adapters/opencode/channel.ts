import { type IncomingMessage, request } from 'node:http'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import type { z } from 'zod'
import { describeIssue, Refusal } from '#shared/refusal'
import type { Launch, Listener } from './launch-files'

export const HOST = '127.0.0.1'
export const USERNAME = 'opencode'

/** A request that takes longer than this has met a server that hangs. */
const ANSWER_MS = 30_000

export class HttpRefusal extends Refusal {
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
    const body = await text(await this.#send(path, null, ANSWER_MS))
    const parsed = schema.safeParse(JSON.parse(body))
    if (parsed.success) return parsed.data
    const issue = describeIssue(parsed.error)
    throw new Refusal('failed', `OpenCode's answer to ${path} is not understood (${issue}).`)
  }

  async post(path: string, body: object = {}, patienceMs = ANSWER_MS): Promise<unknown> {
    const answer = await text(await this.#send(path, body, patienceMs))
    return answer ? JSON.parse(answer) : null
  }

  /** The server-sent events, until the stream ends. Heartbeats keep a healthy one from timing out. */
  async *events(): AsyncIterable<unknown> {
    const response = await this.#send('/event', null, 2 * ANSWER_MS)
    try {
      for await (const line of createInterface({ input: response })) {
        if (line.startsWith('data:')) yield JSON.parse(line.slice('data:'.length))
      }
    } finally {
      response.destroy()
    }
  }

  #send(path: string, body: object | null, timeout: number): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const listener = this.#listener()
      if (!listener || !isOurs(listener.pid)) {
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
      outgoing.on('timeout', () =>
        outgoing.destroy(new Refusal('failed', `OpenCode did not answer ${path}.`)),
      )
      outgoing.on('response', (response) => {
        const status = response.statusCode ?? 0
        if (status < 300) return resolve(response)
        response.resume()
        reject(new HttpRefusal(status, path))
      })
      outgoing.end(body ? JSON.stringify(body) : undefined)
    })
  }
}

function isOurs(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
