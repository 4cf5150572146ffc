import { EventEmitter, once } from 'node:events'
import { connect } from 'node:net'
import { WebSocket } from 'ws'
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

/** One JSON-RPC connection to an app-server, in WebSocket frames on its Unix socket. */
export class Channel extends EventEmitter<ChannelEvents> {
  readonly #socket: WebSocket
  readonly #awaited = new Map<RequestId, (answer: Answer) => void>()
  #lastId = 0
  #refusal: string | null = null

  constructor(path: string) {
    super()
    this.#socket = new WebSocket('ws://localhost/', {
      createConnection: () => connect(path),
      perMessageDeflate: false,
      maxPayload: MAX_RECORD_BYTES,
      handshakeTimeout: ANSWER_MS,
    })
    this.#socket.on('message', (data) => this.#receive(String(data)))
    // Every error is followed by `close`.
    this.#socket.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') this.#refuse(oversized('It').message)
      else if (error.code?.startsWith('WS_ERR_')) this.#refuse(`${error.message}.`)
    })
    this.#socket.on('close', () => {
      const message = this.#refusal ?? 'it hung up'
      for (const [id, settle] of this.#awaited) settle({ id, error: { message } })
      this.emit('lost', this.#refusal)
    })
  }

  /** Throws the socket's own error if nothing listens there. */
  async open(): Promise<void> {
    await once(this.#socket, 'open')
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
    this.removeAllListeners()
    this.#socket.terminate()
  }

  #send(message: object): void {
    if (this.#socket.readyState !== WebSocket.OPEN) {
      throw new Refusal('failed', "Codex's app-server is out of reach.")
    }
    this.#socket.send(JSON.stringify(message))
  }

  /** What follows would be applied without it, so the next connection must catch up instead. */
  #refuse(reason: string): void {
    this.#refusal ??= `A message from Codex is refused. ${reason}`
    this.#socket.terminate()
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
