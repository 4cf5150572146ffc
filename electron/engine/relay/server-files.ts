import { X509Certificate } from 'node:crypto'
import { createSecureContext } from 'node:tls'
import { z } from 'zod'
import { messageOf, Refusal } from '#shared/refusal'
import { type RelayAddress, RelaySetup } from '#shared/relay'
import { isLoopback } from '#shared/router'
import { readRecord, writeRecord } from '../files/record-file'
import { readTextFile } from '../files/text'
import type { Home } from '../home'
import { newUser } from './credential'
import { permissionsOf } from './subjects'

const PEM_BYTES = 64 * 1024
/** The largest parcel, in base64, fits. */
const PAYLOAD_BYTES = 8 * 1024 * 1024
const EVERYWHERE = ['0.0.0.0', '[::]']

/** What `nats-server.conf` is made from. A new field needs a default. */
export const ServerRecord = z.object({
  setup: RelaySetup,
  keeper: z.object({ user: z.string(), seed: z.string() }),
  users: z.record(z.string(), z.string()),
})
export type ServerRecord = z.infer<typeof ServerRecord>

export function hostAndPort(address: string): { host: string; port: number } {
  const url = URL.parse(`nats://${address.replace(/^(nats|tls):\/\//, '')}`)
  if (url?.port && url.port !== '0' && url.href === `nats://${url.host}`)
    return { host: url.hostname, port: Number(url.port) }
  throw new Refusal('invalid', `"${address}" is not an address. Write it as HOST:PORT.`)
}

/** Refuses mail in the clear beyond loopback, unless that is waived. */
export function addressOf({
  listen,
  url = listen,
  cert,
  key,
  ca,
  insecure,
}: RelaySetup): RelayAddress {
  const [own, outside] = [hostAndPort(listen), hostAndPort(url)]
  if (EVERYWHERE.includes(outside.host))
    throw new Refusal(
      'invalid',
      `To listen on ${own.host}, also give --url: the address that hosts connect to.`,
    )
  if (Boolean(cert) !== Boolean(key) || (ca && !cert))
    throw new Refusal('invalid', 'TLS needs both --cert and --key.')
  const exposed = [own, outside].find(({ host }) => !isLoopback(host))
  if (exposed && !cert && !insecure) {
    throw new Refusal(
      'invalid',
      `${exposed.host} is not loopback, so it needs TLS: give --cert and --key. On a network that encrypts by itself, you may give --insecure.`,
    )
  }
  const [certText, keyText, caText] = [cert, key, ca].map(
    (path) => path && readTextFile(path, PEM_BYTES),
  )
  if (certText) checkCertificate(certText, keyText, outside.host.replace(/^\[|\]$/g, ''))
  return { server: `${outside.host}:${outside.port}`, tls: Boolean(cert), ca: caText ?? null }
}

function checkCertificate(cert: string, key: string | undefined, host: string): void {
  try {
    createSecureContext({ cert, key })
  } catch (error) {
    throw new Refusal(
      'invalid',
      `--cert and --key must be a pair of PEM files: ${messageOf(error)}.`,
    )
  }
  const certificate = new X509Certificate(cert)
  if (/^[\d.]+$|:/.test(host) ? certificate.checkIP(host) : certificate.checkHost(host)) return
  throw new Refusal('invalid', `That certificate is not for ${host}, so no host would accept it.`)
}

export function readServer(home: Home): ServerRecord {
  let problem = 'No relay is set up on this machine. On the console, run: muster relay init'
  const record = readRecord(home.relayFile('server.json'), ServerRecord, (text) => {
    problem = text
  })
  if (record) return record
  throw new Refusal('not-found', problem)
}

/** The server reads JSON as its own format. It holds no secret, only public keys. */
export function writeServer(home: Home, record: ServerRecord): void {
  const { setup, keeper, users } = record
  const { host, port } = hostAndPort(setup.listen)
  const members = Object.entries(users).map(([name, nkey]) => ({
    nkey,
    permissions: permissionsOf(name),
  }))
  writeRecord(home.relayFile('server.json'), record)
  writeRecord(home.relayFile('nats-server.conf'), {
    server_name: 'muster',
    listen: `${host}:${port}`,
    max_payload: PAYLOAD_BYTES,
    jetstream: { store_dir: home.relayFile('store') },
    ...(setup.cert && { tls: { cert_file: setup.cert, key_file: setup.key } }),
    authorization: { users: [{ nkey: keeper.user }, ...members] },
  })
}

/** Those who were let in before stay, until the console says who is. */
export async function initServer(home: Home, setup: RelaySetup): Promise<RelayAddress> {
  const address = addressOf(setup)
  const earlier = readRecord(home.relayFile('server.json'), ServerRecord, () => {})
  writeServer(home, {
    keeper: earlier?.keeper ?? (await newUser()),
    users: earlier?.users ?? {},
    setup,
  })
  return address
}
