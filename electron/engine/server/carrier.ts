import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocket, WebSocketServer } from 'ws'
import { ClientFrame, type EngineFrame } from '#shared/protocol/frames'
import { Refusal } from '#shared/refusal'
import {
  HOLD_BYTES,
  LINGER_MS,
  MAX_BACKLOG_BYTES,
  MAX_CLIENT_FRAME_BYTES,
  MAX_FRAGMENTS,
  MAX_OPEN_CALLS,
  megabytes,
} from './bounds'
import type { Caller, Hub, Port } from './hub'
import { bytesOf, decodeClientFrame, encodeFrame } from './wire'

const CLOSE = { invalid: 1007, policy: 1008, tooBig: 1009 }

const REASONS = new Map([
  [CLOSE.tooBig, `A frame is limited to ${megabytes(MAX_CLIENT_FRAME_BYTES)}.`],
  [CLOSE.policy, `A frame is limited to ${MAX_FRAGMENTS} fragments.`],
])

/** After this many frames of one client, the others get their turn. */
const FRAMES_PER_TURN = 32
/** About what the work on a frame holds besides the frame. */
const WORK_BYTES = 1024

/** At its own limits, `ws` closes with a bare code. This one adds the words. */
class ExplainingSocket extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    super.close(code, reason ?? REASONS.get(code ?? 0))
  }
}

const FRAMING = {
  noServer: true,
  clientTracking: false,
  WebSocket: ExplainingSocket,
  maxPayload: MAX_CLIENT_FRAME_BYTES,
  maxFragments: MAX_FRAGMENTS,
  // `ws` would queue an answer to every ping of a client that reads none.
  autoPong: false,
}
const sockets = new WebSocketServer(FRAMING)

interface Upgrade {
  request: IncomingMessage
  socket: Duplex
  head: Buffer
}

/** Finishes a client's handshake, and carries its frames until its socket closes. */
export function carry(hub: Hub, caller: Caller, { request, socket, head }: Upgrade): void {
  sockets.handleUpgrade(request, socket, head, (client) => new Carrier(hub, caller, client, socket))
}

/**
 * Carries one client's frames to the hub and back, in order. A client that sends faster than it
 * reads, or than the engine works, is no longer read from until that has changed.
 */
class Carrier {
  readonly #client: WebSocket
  readonly #socket: Duplex
  readonly #port: Port
  /** What was read already when it had to wait: at most one chunk of the socket. */
  readonly #waiting: { bytes: Buffer; binary: boolean }[] = []
  #refused = false
  #ended = false
  #taken = 0
  #openCalls = 0
  #unfinishedBytes = 0
  /** The latest ping, while the answer to an earlier one is still unsent. */
  #ping: Buffer | 'answering' | null = null

  constructor(hub: Hub, caller: Caller, client: WebSocket, socket: Duplex) {
    this.#client = client
    this.#socket = socket
    this.#port = hub.open(
      caller,
      (frame) => this.#send(frame),
      () => this.#refuse(CLOSE.policy, 'The owner has changed what this caller may do.'),
    )
    client.on('close', () => this.#end()).on('error', () => this.#cutOff())
    client.on('ping', (data) => this.#pong(data))
    client.on('message', (message, binary) => {
      if (this.#refused) return
      this.#waiting.push({ bytes: bytesOf(message), binary })
      this.#work()
    })
    socket.on('drain', () => this.#work())
  }

  get #mustWait(): boolean {
    return (
      this.#taken >= FRAMES_PER_TURN ||
      this.#unfinishedBytes > HOLD_BYTES ||
      (this.#socket.writableLength > HOLD_BYTES && !this.#ended)
    )
  }

  #work(): void {
    while (!this.#mustWait) {
      const next = this.#waiting.shift()
      if (!next) break
      if (++this.#taken === FRAMES_PER_TURN) setImmediate(() => this.#nextTurn())
      this.#take(next.bytes, next.binary)
    }
    if (this.#ended && this.#waiting.length === 0) this.#port.close()
    if (this.#client.readyState !== WebSocket.OPEN) return
    if (this.#waiting.length > 0) this.#client.pause()
    else if (this.#client.isPaused) this.#client.resume()
  }

  #nextTurn(): void {
    this.#taken = 0
    this.#work()
  }

  #take(bytes: Buffer, binary: boolean): void {
    let frame: unknown
    try {
      frame = decodeClientFrame(bytes, binary)
    } catch (error) {
      const reason = error instanceof Refusal ? ` ${error.message}` : ''
      this.#refuse(CLOSE.invalid, `That is not a frame.${reason}`)
      return
    }
    const excess = this.#openCalls >= MAX_OPEN_CALLS && ClientFrame.safeParse(frame).data
    if (excess && excess.type === 'call') {
      const message = `A connection is limited to ${MAX_OPEN_CALLS} calls at once.`
      this.#send({ type: 'error', id: excess.id, code: 'conflict', message })
      return
    }
    const work = this.#port.receive(frame)
    if (work) this.#await(work, binary ? 0 : 1, bytes.length + WORK_BYTES)
  }

  #await(work: Promise<void>, calls: number, bytes: number): void {
    this.#openCalls += calls
    this.#unfinishedBytes += bytes
    const done = (): void => {
      this.#openCalls -= calls
      this.#unfinishedBytes -= bytes
      this.#work()
    }
    work.then(done, done)
  }

  #send(frame: EngineFrame): void {
    if (this.#client.readyState !== WebSocket.OPEN) return
    if (this.#socket.writableLength <= MAX_BACKLOG_BYTES) {
      this.#client.send(encodeFrame(frame))
      return
    }
    const reason = `A client is limited to ${megabytes(MAX_BACKLOG_BYTES)} that it has not read.`
    // It may never read this either.
    console.error(`${reason} One was cut off.`)
    this.#refuse(CLOSE.policy, reason)
  }

  #pong(data: Buffer): void {
    const busy = this.#ping !== null
    this.#ping = busy ? data : 'answering'
    if (busy) return
    this.#client.pong(data, false, (error) => {
      const latest = this.#ping
      this.#ping = null
      if (!error && Buffer.isBuffer(latest)) this.#pong(latest)
    })
  }

  #refuse(code: number, reason: string): void {
    this.#client.close(code, reason)
    this.#cutOff()
  }

  /** `ws` would read on for half a minute, only to throw it away. */
  #cutOff(): void {
    this.#refused = true
    this.#waiting.length = 0
    this.#port.close()
    this.#socket.end()
    setImmediate(() => this.#socket.pause())
    setTimeout(() => this.#socket.destroy(), LINGER_MS).unref()
  }

  /** A client may send its last frames and close at once, and those still count. */
  #end(): void {
    this.#ended = true
    this.#work()
  }
}
