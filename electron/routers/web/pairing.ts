import type { IncomingMessage } from 'node:http'
import { text } from 'node:stream/consumers'
import { sha256 } from '#adapters/sha256'
import { parseJson } from '#shared/json'
import { parseOrRefuse, Refusal } from '#shared/refusal'
import type { Device } from '#shared/router'
import { PairRequest } from '#shared/web'
import { newCredential } from '../../engine/server/credentials'
import { log } from '../log'
import type { Station } from '../station'

const MAX_PAIR_BYTES = 1024

export const NO_ENGINE = 'Muster does not run on that machine now.'

function engineOf({ engine }: Station): NonNullable<Station['engine']> {
  if (engine) return engine
  throw new Refusal('no-engine', NO_ENGINE)
}

/** Trades a code for a token, of which only the digest is kept. */
export async function pair(station: Station, request: IncomingMessage): Promise<string> {
  if (!(Number(request.headers['content-length']) <= MAX_PAIR_BYTES))
    throw new Refusal(
      'invalid',
      `A request to pair states its length, of ${MAX_PAIR_BYTES} bytes at most.`,
    )
  const { code, name } = parseOrRefuse(PairRequest, parseJson(await text(request)))
  const { token, digest } = newCredential()
  await engineOf(station).call('device.pair', { code, name, account: digest })
  log(`${name} is paired.`)
  return token
}

export async function deviceWith(station: Station, token: string): Promise<Device | undefined> {
  const digest = sha256(token)
  return (await engineOf(station).call('device.list', {})).find(({ account }) => account === digest)
}
