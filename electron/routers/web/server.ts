import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from 'node:http'
import { join } from 'node:path'
import type { Duplex } from 'node:stream'
import { WebSocketServer } from 'ws'
import type { WebSetup } from '#adapters/routers/web'
import { messageOf, Refusal } from '#shared/refusal'
import { CLOSED, PAIR_PATH, SOCKET_PATH, SUBPROTOCOL } from '#shared/web'
import { openEngineSocket } from '../../engine/server/socket-link'
import { log, logRarely } from '../log'
import type { Station } from '../station'
import { Failures, isOwnPage, originOf } from './gate'
import { servePages } from './pages'
import { deviceWith, NO_ENGINE, pair } from './pairing'
import { relay } from './relay'

/** The longest speech fits, in base64. */
const MAX_DEVICE_FRAME_BYTES = 4 * 1024 * 1024

const WRONG_HOST = 'This console is not set up for that address. Give it as the option url.'
const WRONG_ORIGIN = "Only this console's own page may call it."
const TOO_MANY = 'Too many wrong attempts. Wait a minute.'
const STATUSES: Record<string, number> = { invalid: 400, forbidden: 403, conflict: 409 }

/** Serves the page to anyone who names this host, and the protocol to paired devices on that page. */
export function serveConsole(server: Server, station: Station, setup: WebSetup): void {
  const page = servePages(join(import.meta.dirname, 'phone'))
  const wrongCodes = new Failures()
  const wrongTokens = new Failures()
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_DEVICE_FRAME_BYTES,
    handleProtocols: () => SUBPROTOCOL,
  })
  const addressOf = ({ socket }: IncomingMessage): string => socket.remoteAddress ?? ''
  const noteRefusal = (request: IncomingMessage, words: string): void =>
    logRarely(`Refused ${addressOf(request)}: ${words}`)

  server.on('request', async (request: IncomingMessage, response: ServerResponse) => {
    const refuse = (status: number, words: string): void => {
      if (status !== 404) noteRefusal(request, words)
      response.writeHead(status, { 'Content-Type': 'text/plain', Connection: 'close' }).end(words)
    }
    response.setHeader('X-Content-Type-Options', 'nosniff')
    const { method, url, headers } = request
    const origin = originOf(headers.host, setup)
    if (!origin) return refuse(421, WRONG_HOST)
    if ((method === 'GET' || method === 'HEAD') && page(request, response, setup.origin ?? origin))
      return
    if (method !== 'POST' || url !== PAIR_PATH) return refuse(404, 'There is no such page.')
    if (!isOwnPage(headers, setup)) return refuse(403, WRONG_ORIGIN)
    if (wrongCodes.tooMany(addressOf(request), performance.now())) return refuse(429, TOO_MANY)
    // Before the outcome is known, or many at once would all pass.
    wrongCodes.note(addressOf(request), performance.now())
    try {
      const token = await pair(station, request)
      response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' })
      response.end(JSON.stringify({ token }))
    } catch (error) {
      refuse((error instanceof Refusal && STATUSES[error.code]) || 503, messageOf(error))
    }
  })

  server.on('upgrade', async (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on('error', () => {})
    const refuse = (status: number, words: string): void => {
      noteRefusal(request, words)
      const reply = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${words}`
      socket.end(reply, () => socket.destroy())
    }
    const explain = (code: number, words: string): void =>
      sockets.handleUpgrade(request, socket, head, (client) => {
        client.on('error', () => {}).close(code, words)
        socket.end(() => socket.destroy())
      })
    const { url, headers } = request
    if (!originOf(headers.host, setup)) return refuse(421, WRONG_HOST)
    if (!isOwnPage(headers, setup)) return refuse(403, WRONG_ORIGIN)
    const [protocol, token] = headers['sec-websocket-protocol']?.split(/\s*,\s*/) ?? []
    if (url !== SOCKET_PATH || protocol !== SUBPROTOCOL || !token)
      return refuse(401, 'It gave no credential.')
    try {
      const device = await deviceWith(station, token)
      if (!device) {
        // Behind a tunnel all share one address, so a stranger's failures must not lock a device out.
        if (wrongTokens.tooMany(addressOf(request), performance.now())) return refuse(429, TOO_MANY)
        wrongTokens.note(addressOf(request), performance.now())
        noteRefusal(request, 'It is not paired.')
        return explain(CLOSED.unpaired, 'This device is not paired.')
      }
      const engine = await openEngineSocket(station.home, device.id)
      if (socket.destroyed) return engine.terminate()
      socket.once('close', () => engine.terminate())
      sockets.handleUpgrade(request, socket, head, (client) => {
        log(`${device.name} has connected.`)
        client.on('error', () => {}).on('close', () => log(`${device.name} has left.`))
        relay(client, engine)
      })
    } catch {
      explain(CLOSED.noEngine, NO_ENGINE)
    }
  })
}
