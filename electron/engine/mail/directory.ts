import type { Enveloped } from '#adapters/envelope'
import { adapterFor, kindOf } from '#adapters/registry'
import { EVERYONE, type Heading, type Party } from '#shared/message'
import { MUSTER, OWNER, type PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { Guest, Guests } from './guests'

const fixed = (id: typeof OWNER | typeof MUSTER, description: string): Party => ({
  ...{ id, name: id, kind: id, description },
  ...{ runtime: null, roles: [] },
})

const THE_OWNER = fixed(OWNER, 'The person who runs the fleet')
const MUSTER_ITSELF = fixed(MUSTER, '')

function ofPeer({ id, config: { name, description, runtime, roles } }: PeerRecord): Party {
  return { id, name, kind: 'peer', description, runtime, roles }
}

function ofGuest({ id, name, description }: Guest): Party {
  return { id, name, kind: 'guest', description, runtime: null, roles: [] }
}

export function isAgent(config: Pick<PeerConfig, 'runtime'>): boolean {
  return kindOf(config) === 'agent'
}

/** What is behind a peer, in the words of the envelope. */
export function intelligenceOf(config: PeerConfig): Enveloped['intelligence'] {
  return isAgent(config) ? 'artificial' : (config.nature ?? 'absent')
}

/** A dev server is neither woken by mail nor part of `@all`. */
export function expectsMail(config: PeerConfig): boolean {
  return isAgent(config) || config.mailNotice
}

/** Who there is to write to. */
export class Directory {
  readonly #fleet: Fleet
  readonly #guests: Guests

  constructor(fleet: Fleet, guests: Guests) {
    this.#fleet = fleet
    this.#guests = guests
  }

  all(): Party[] {
    return [THE_OWNER, ...this.#fleet.all().map(ofPeer), ...this.#guests.all().map(ofGuest)]
  }

  find(id: string): Party | undefined {
    if (id === OWNER) return THE_OWNER
    if (id === MUSTER) return MUSTER_ITSELF
    const peer = this.#fleet.find(id)
    const guest = this.#guests.find(id)
    return peer ? ofPeer(peer) : guest && ofGuest(guest)
  }

  /** For a caller, whose connection can outlast it. */
  sender(id: string): Party {
    const party = this.find(id)
    if (!party) throw new Refusal('forbidden', 'The holder of this credential has been removed.')
    return party
  }

  named(nameOrId: string): Party {
    if (nameOrId === MUSTER) throw new Refusal('invalid', 'Muster reads no mail. Write to owner.')
    const all = this.all()
    const party = all.find(({ id, name }) => id === nameOrId || name === nameOrId)
    if (party) return party
    const names = all.map(({ name }) => name).join(', ')
    throw new Refusal('not-found', `There is no peer named ${nameOrId}. Mail can go to: ${names}.`)
  }

  /** Each party once. An address that reaches nobody refuses them all. */
  resolve(addresses: readonly string[], sender: string): Party[] {
    const parties = addresses.flatMap((address) =>
      address.startsWith('@') ? this.#group(address, sender) : [this.named(address)],
    )
    return [...new Map(parties.map((party) => [party.id, party])).values()]
  }

  /** By its name now, so that a reply finds a sender that has been renamed. */
  signatureOf({
    sender,
    from,
  }: Heading): Pick<Enveloped, 'from' | 'runtime' | 'intelligence' | 'repliable'> {
    const party = this.find(sender)
    if (!party) return { from, runtime: '', intelligence: 'artificial', repliable: false }
    const { name, kind, runtime } = party
    const config = this.#fleet.find(sender)?.config
    const others = kind === 'owner' ? 'natural' : kind === 'muster' ? 'absent' : 'artificial'
    return {
      from: name,
      runtime: runtime ?? (kind === 'guest' ? kind : MUSTER),
      intelligence: config ? intelligenceOf(config) : others,
      repliable: kind !== 'muster' && !(runtime && adapterFor(runtime).runtime.router?.schedules),
    }
  }

  #group(address: string, sender: string): Party[] {
    const others = this.all().filter(({ id }) => id !== sender && id !== OWNER)
    const role = address.slice(1)
    const members = others.filter(({ id, roles }) => {
      const peer = this.#fleet.find(id)
      return address === EVERYONE ? !peer || expectsMail(peer.config) : roles.includes(role)
    })
    if (members.length > 0) return members
    if (address === EVERYONE) throw new Refusal('not-found', 'There is no other agent to write to.')
    const roles = [...new Set(others.flatMap((party) => party.roles))].map((name) => `@${name}`)
    const remedy = roles.length > 0 ? `Choose from: ${roles.join(', ')}.` : 'Write to one by name.'
    throw new Refusal('not-found', `No other peer has the role ${role}. ${remedy}`)
  }
}
