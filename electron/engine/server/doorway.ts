import { STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import {
  LINGER_MS,
  MAX_CONNECTIONS_PER_CALLER,
  MAX_UNHEARD_CONNECTIONS,
  REQUEST_MS,
} from './bounds'
import type { Caller } from './hub'

/** Counts and times the socket's connections, so that no client can use up what others need. */
export class Doorway {
  /** Those whose request is not all there yet, oldest first, with the canceller of its timer. */
  readonly #unheard = new Map<Duplex, () => void>()
  readonly #openBy = new Map<string, number>()

  arrive(socket: Duplex): void {
    const late = `No whole request came within ${REQUEST_MS / 1000} seconds.`
    this.#unheard.set(
      socket,
      patience(REQUEST_MS, () => this.turnAway(socket, 408, late)),
    )
    socket.once('close', () => this.heard(socket))
    const [oldest] = this.#unheard.keys()
    if (oldest && this.#unheard.size > MAX_UNHEARD_CONNECTIONS) {
      const crowd = `Over ${MAX_UNHEARD_CONNECTIONS} connections have yet to send a request.`
      this.turnAway(oldest, 503, crowd)
    }
  }

  heard(socket: Duplex): void {
    this.#unheard.get(socket)?.()
    this.#unheard.delete(socket)
  }

  /** Counts the connection against its caller until it closes. */
  admit(socket: Duplex, caller: Caller): void {
    if (socket.destroyed) return
    const key = JSON.stringify(caller)
    const open = this.#openBy.get(key) ?? 0
    if (open >= MAX_CONNECTIONS_PER_CALLER)
      throw new Refusal('conflict', `A caller is limited to ${open} connections at once.`)
    this.#openBy.set(key, open + 1)
    socket.once('close', () => {
      const left = (this.#openBy.get(key) ?? 1) - 1
      if (left > 0) this.#openBy.set(key, left)
      else this.#openBy.delete(key)
    })
  }

  /** Answers at once and reads no more. To close at once would fail a write before a read. */
  turnAway(socket: Duplex, status: number, words: string): void {
    this.heard(socket)
    if (!socket.writable) return
    const head = [
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
      'Connection: close',
      `Content-Length: ${Buffer.byteLength(words)}`,
    ]
    socket.pause().end(`${head.join('\r\n')}\r\n\r\n${words}`)
    setTimeout(() => socket.destroy(), LINGER_MS).unref()
  }
}
