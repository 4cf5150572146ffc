import { once } from 'node:events'
import { chmodSync, rmSync } from 'node:fs'
import { createServer, type IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { type WebSocket, WebSocketServer } from 'ws'
import { messageOf, Refusal } from '#shared/refusal'
import { type PlainHttp, servePlainHttp } from './plain-http'
import type { Caller, Router } from './router'
import { decodeFrame, encodeFrame, MAX_CLIENT_FRAME_BYTES, PROTOCOL_PATH } from './wire'

const CLOSE_INVALID_DATA = 1007

export interface SocketOptions extends PlainHttp {
  path: string
  router: Router
}

/** The engine's Unix socket: a WebSocket for the protocol, plain HTTP for scripts. Returns its closer. */
export async function listenOnSocket(options: SocketOptions): Promise<() => void> {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_CLIENT_FRAME_BYTES })
  const server = createServer(
    (request, response) => void servePlainHttp(options, request, response),
  )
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
