import { randomBytes } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'
import { kindOf } from '#adapters/registry'
import { sha256 } from '#adapters/sha256'
import { Refusal } from '#shared/refusal'
import { writeWhole } from '../files/replace'
import type { Fleet } from '../fleet/fleet'
import type { Home } from '../home'
import { peersAround } from '../processes/table'
import type { DeviceCaller } from '../routers/devices'
import type { Caller } from './hub'
import { DEVICE_HEADER, PID_HEADER, PID_SPACE_HEADER } from './wire'

/** Only the digest is kept, and comparing digests gives nothing away by its timing. */
export function newCredential(): { token: string; digest: string } {
  const token = randomBytes(32).toString('base64url')
  return { token, digest: sha256(token) }
}

interface Others {
  guestWith(digest: string): string | undefined
  deviceOf: DeviceCaller
}

/** Says who is calling. The owner's credential is made anew by each engine, a peer's by each launch. */
export class Credentials {
  readonly #fleet: Fleet
  readonly #others: Others
  readonly #ownerDigest: string

  constructor(home: Home, fleet: Fleet, others: Others) {
    const { token, digest } = newCredential()
    writeWhole(home.runFile('owner.token'), token, 0o600)
    this.#ownerDigest = digest
    this.#fleet = fleet
    this.#others = others
  }

  async identify(headers: IncomingHttpHeaders): Promise<Caller> {
    if (headers.origin) throw new Refusal('forbidden', 'Web pages may not call the engine.')
    const digest = sha256(headers.authorization?.replace(/^Bearer /, '') ?? '')
    const peer = this.#fleet.all().find((record) => record.launch?.credential === digest)
    if (peer && kindOf(peer.config) === 'router') {
      const device = headers[DEVICE_HEADER]
      if (device !== undefined) return this.#others.deviceOf(peer.id, String(device))
      return { role: 'router', peer: peer.id, powers: peer.config.powers }
    }
    if (peer) return { role: 'peer', peer: peer.id }
    const guest = this.#others.guestWith(digest)
    if (guest) return { role: 'guest', guest }
    if (digest !== this.#ownerDigest) {
      throw new Refusal(
        'forbidden',
        'The credential is missing, or belongs to a launch that has ended.',
      )
    }
    const space = String(headers[PID_SPACE_HEADER] ?? '')
    const above = await peersAround(Number(headers[PID_HEADER]), space)
    const inside = this.#fleet.all().find((record) => above.includes(record.id))
    if (!inside) return { role: 'owner' }
    throw new Refusal(
      'forbidden',
      `This runs inside the peer ${inside.config.name}, which cannot act as the owner. Use a terminal of your own.`,
    )
  }
}
