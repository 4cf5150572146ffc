import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { readWebOptions, type WebSetup } from '#adapters/routers/web'
import { codeOf, messageOf } from '#shared/refusal'
import { PAIR_FRAGMENT } from '#shared/web'
import { causeOf } from '../../engine/files/text'
import { expandTilde } from '../../engine/home-root'
import type { Station } from '../station'
import { serveConsole } from './server'

const MAX_WEB_CONNECTIONS = 256
const TIMES = { headersTimeout: 10_000, requestTimeout: 10_000, connectionsCheckingInterval: 5000 }

function serverFor({ tls }: WebSetup): Server {
  if (!tls) return createServer(TIMES)
  const read = (path: string): Buffer => {
    try {
      return readFileSync(expandTilde(path))
    } catch (error) {
      throw new Error(`cannot read ${path}: ${causeOf(error)}`)
    }
  }
  try {
    const files = { cert: read(tls.cert), key: read(tls.key) }
    return createSecureServer({ ...TIMES, ...files, handshakeTimeout: TIMES.headersTimeout })
  } catch (error) {
    throw new Error(`Its cert and key must be a pair of PEM files: ${messageOf(error)}.`)
  }
}

export async function startWeb(station: Station): Promise<void> {
  const wanted = readWebOptions(station.options)
  const server = serverFor(wanted)
  server.maxConnections = MAX_WEB_CONNECTIONS
  await once(server.listen(wanted.port, wanted.host.replace(/^\[|\]$/g, '')), 'listening').catch(
    (error: unknown) => {
      const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : causeOf(error)
      throw new Error(`Cannot listen on ${wanted.host}:${wanted.port}: ${cause}. Choose another.`)
    },
  )
  const setup = { ...wanted, port: (server.address() as AddressInfo).port }
  serveConsole(server, station, setup)
  const own = `${setup.tls ? 'https' : 'http'}://${setup.host}:${setup.port}`
  station.report({
    detail: `Listening on ${own}${setup.origin ? `, for ${setup.origin}` : ''}`,
    pairAt: `${setup.origin ?? own}/${PAIR_FRAGMENT}`,
  })
}
