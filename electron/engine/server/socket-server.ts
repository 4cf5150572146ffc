import { once } from 'node:events'
import { chmodSync, rmSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { type WebSocket, WebSocketServer } from 'ws'
import { messageOf, Refusal } from '#shared/refusal'
import type { Credentials } from './credentials'
import type { Caller, Router } from './router'
import { decodeFrame, encodeFrame, HOOK_PATH, MAX_CLIENT_FRAME_BYTES, PROTOCOL_PATH } from './wire'

const CLOSE_INVALID_DATA = 1007

export interface SocketOptions {
  path: string
  router: Router
  credentials: Credentials
  serveHook(peer: string, path: string, signal: AbortSignal): Promise<string>
}

/** The engine's Unix socket: a WebSocket for the protocol, plain HTTP for hooks. Returns its closer. */
export async function listenOnSocket(options: SocketOptions): Promise<() => void> {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_CLIENT_FRAME_BYTES })
  const server = createServer((request, response) => void serveHook(options, request, response))
  server.on('upgrade', async (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on('error', () => {})
    try {
      const caller = await options.credentials.identify(request.headers)
      if (request.url !== PROTOCOL_PATH) {
        throw new Refusal(
          'invalid',
          `This engine speaks ${PROTOCOL_PATH} only. Restart it to upgrade it.`,
        )
      }
      sockets.handleUpgrade(request, socket, head, (client) =>
        carry(options.router, caller, client),
      )
    } catch (error) {
      socket.end(`HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n${messageOf(error)}`)
    }
  })
  // The caller holds the home's lock, so a socket that is still there is a dead engine's.
  rmSync(options.path, { force: true })
  await once(server.listen(options.path), 'listening')
  chmodSync(options.path, 0o600)
  return () => {
    server.close()
    server.closeAllConnections()
    for (const client of sockets.clients) client.terminate()
  }
}

function carry(router: Router, caller: Caller, client: WebSocket): void {
  const port = router.open(caller, (frame) => client.send(encodeFrame(frame)))
  client.on('close', port.close).on('error', port.close)
  client.on('message', (message, binary) => {
    try {
      port.receive(decodeFrame(message, binary))
    } catch {
      client.close(CLOSE_INVALID_DATA, 'not a frame')
    }
  })
}

async function serveHook(
  options: SocketOptions,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const gone = new AbortController()
  response.once('close', () => gone.abort())
  request.resume()
  try {
    const caller = await options.credentials.identify(request.headers)
    if (caller.role !== 'peer' || !request.url?.startsWith(HOOK_PATH)) {
      throw new Refusal('forbidden', "Plain HTTP is only for a peer's hooks.")
    }
    response.end(
      await options.serveHook(caller.peer, request.url.slice(HOOK_PATH.length), gone.signal),
    )
  } catch (error) {
    const forbidden = error instanceof Refusal && error.code === 'forbidden'
    response.writeHead(forbidden ? 403 : 503).end(messageOf(error))
  }
}
