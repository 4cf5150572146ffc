import { EventEmitter, once } from 'node:events'
import { connect } from 'node:net'
import type { WebSocket } from 'ws'
import { z } from 'zod'
import { parseBoundedJson } from '#shared/json'
import { Refusal } from '#shared/refusal'
import { MAX_RECORD_BYTES, oversized } from '../bounded-input'
import { Notification, RequestId, ServerRequest } from './protocol'

/** A healthy server answers at once; this only keeps a frozen one from hanging its caller. */
const ANSWER_MS = 30_000

const Answer = z.object({
  id: RequestId,
  method: z.undefined().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
})
type Answer = z.infer<typeof Answer>

interface ChannelEvents {
  notification: [Notification]
  request: [ServerRequest]
  /** The server has hung up, or was hung up on for this reason. Not said after `close`. */
  lost: [refusal: string | null]
}

const outOfReach = (): Refusal => new Refusal('failed', "Codex's app-server is out of reach.")

/** One JSON-RPC connection to an app-server, in WebSocket frames on its Unix socket. */
export class Channel extends EventEmitter<ChannelEvents> {
  readonly #path: string
  readonly #awaited = new Map<RequestId, (answer: Answer) => void>()
  #socket: WebSocket | null = null
  #closed = false
  #lastId = 0
  #refusal: string | null = null

  constructor(path: string) {
    super()
    this.#path = path
  }

  /** Throws the socket's own error if nothing listens there. */
  async open(): Promise<void> {
    await once(await this.#connect(), 'open')
    await this.call('initialize', {
      clientInfo: { name: 'muster', version: '1' },
      capabilities: { experimentalApi: true },
    })
    this.#send({ method: 'initialized' })
  }

  async call(method: string, params: object): Promise<unknown> {
    const id = ++this.#lastId
    let timer: NodeJS.Timeout | undefined
    try {
      const { result, error } = await new Promise<Answer>((settle) => {
        this.#send({ id, method, params })
        this.#awaited.set(id, settle)
        timer = setTimeout(() => settle({ id, error: { message: 'it did not answer' } }), ANSWER_MS)
      })
      if (error) throw new Refusal('failed', `Codex failed at ${method}: ${error.message}`)
      return result
    } finally {
      clearTimeout(timer)
      this.#awaited.delete(id)
    }
  }

  async read<T>(method: string, params: object, schema: z.ZodType<T>): Promise<T> {
    const answer = schema.safeParse(await this.call(method, params))
    if (answer.success) return answer.data
    throw new Refusal('failed', `Codex answered ${method} in a form that Muster does not know`)
  }

  respond(id: RequestId, result: object): void {
    this.#send({ id, result })
  }

  close(): void {
    this.#closed = true
    this.removeAllListeners()
    this.#socket?.terminate()
  }

  async #connect(): Promise<WebSocket> {
    // It loads TLS, which a start of the app should not wait for.
    const { WebSocket } = await import('ws')
    if (this.#closed) throw outOfReach()
    const socket = new WebSocket('ws://localhost/', {
      createConnection: () => connect(this.#path),
      perMessageDeflate: false,
      maxPayload: MAX_RECORD_BYTES,
      handshakeTimeout: ANSWER_MS,
    })
    socket.on('message', (data) => this.#receive(String(data)))
    // Every error is followed by `close`.
    socket.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') this.#refuse(oversized('It').message)
      else if (error.code?.startsWith('WS_ERR_')) this.#refuse(`${error.message}.`)
    })
    socket.on('close', () => {
      const message = this.#refusal ?? 'it hung up'
      for (const [id, settle] of this.#awaited) settle({ id, error: { message } })
      this.emit('lost', this.#refusal)
    })
    this.#socket = socket
    return socket
  }

  #send(message: object): void {
    const socket = this.#socket
    if (!socket || socket.readyState !== socket.OPEN) throw outOfReach()
    socket.send(JSON.stringify(message))
  }

  /** What follows would be applied without it, so the next connection must catch up instead. */
  #refuse(reason: string): void {
    this.#refusal ??= `A message from Codex is refused. ${reason}`
    this.#socket?.terminate()
  }

  #receive(text: string): void {
    if (this.#refusal) return
    let message: unknown
    try {
      message = parseBoundedJson(text)
    } catch (error) {
      if (error instanceof Refusal) this.#refuse(error.message)
      return
    }
    const answer = Answer.safeParse(message).data
    const request = ServerRequest.safeParse(message).data
    const notification = Notification.safeParse(message).data
    if (answer) this.#awaited.get(answer.id)?.(answer)
    else if (request) this.emit('request', request)
    else if (notification) this.emit('notification', notification)
  }
}
