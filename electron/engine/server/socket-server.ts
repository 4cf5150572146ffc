import { once } from 'node:events'
import { chmodSync, rmSync } from 'node:fs'
import { createServer, type IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { messageOf, Refusal } from '#shared/refusal'
import { MAX_HEADER_BYTES } from './bounds'
import { Doorway } from './doorway'
import type { Hub } from './hub'
import { type PlainHttp, servePlainHttp } from './plain-http'
import { PROTOCOL_PATH } from './wire'

interface SocketOptions extends PlainHttp {
  path: string
  hub: Hub
}

/** The engine's Unix socket: a WebSocket for the protocol, plain HTTP for scripts. Returns its closer. */
export async function listenOnSocket(options: SocketOptions): Promise<() => void> {
  const doorway = new Doorway()
  const upgraded = new Set<Duplex>()
  const server = createServer(
    { maxHeaderSize: MAX_HEADER_BYTES },
    (request, response) => void servePlainHttp(options, doorway, request, response),
  )
  // So the limits on a connection are limits on requests too.
  server.maxRequestsPerSocket = 1
  server.on('dropRequest', (_, socket: Duplex) => socket.destroy())
  server.on('connection', (socket) => doorway.arrive(socket))
  server.on('clientError', (error: NodeJS.ErrnoException, socket) => {
    if (error.code === 'HPE_HEADER_OVERFLOW')
      doorway.turnAway(socket, 431, `The headers are over ${MAX_HEADER_BYTES / 1024} KB.`)
    else if (error.code?.startsWith('HPE_')) doorway.turnAway(socket, 400, 'That is not HTTP.')
    else socket.destroy()
  })
  server.on('upgrade', async (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on('error', () => {})
    doorway.heard(socket)
    upgraded.add(socket.once('close', () => upgraded.delete(socket)))
    try {
      // `ws` loads TLS, which a start of the app should not wait for.
      const { carry } = await import('./carrier')
      const caller = await options.credentials.identify(request.headers)
      if (request.url !== PROTOCOL_PATH) {
        throw new Refusal(
          'invalid',
          `This engine speaks ${PROTOCOL_PATH} only. Restart it to upgrade it.`,
        )
      }
      doorway.admit(socket, caller)
      carry(options.hub, caller, { request, socket, head })
    } catch (error) {
      doorway.turnAway(socket, 403, messageOf(error))
    }
  })
  // The caller holds the home's lock, so a socket that is still there is a dead engine's.
  rmSync(options.path, { force: true })
  await once(server.listen(options.path), 'listening')
  chmodSync(options.path, 0o600)
  return () => {
    server.close()
    server.closeAllConnections()
    for (const socket of upgraded) socket.destroy()
  }
}
