import type { Enveloped } from '#adapters/envelope'
import { adapters, intelligenceOf, isAgent } from '#adapters/registry'
import { CONSOLE } from '#shared/host'
import { EVERYONE, type Heading, type Party } from '#shared/message'
import type { Card } from '#shared/parcel'
import { MUSTER, OWNER, type PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { RouterOffer } from '#shared/router'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { FarParty, Membership } from '../members/membership'
import type { Guest, Guests } from './guests'

const fixed = (id: typeof OWNER | typeof MUSTER, description: string): Party => ({
  id,
  name: id,
  kind: id,
  description,
  runtime: null,
  roles: [],
})

const THE_OWNER = fixed(OWNER, 'The person who runs the fleet')
const MUSTER_ITSELF = fixed(MUSTER, '')

function ofPeer({ id, config: { name, description, runtime, roles } }: PeerRecord): Party {
  return { id, name, kind: 'peer', description, runtime, roles }
}

function ofGuest({ id, name, description }: Guest): Party {
  return { id, name, kind: 'guest', description, runtime: null, roles: [] }
}

function ofFar({ id, name, host, description, runtime, roles }: FarParty): Party {
  return {
    id,
    name: `${host}/${name}`,
    kind: runtime ? 'peer' : 'guest',
    description,
    runtime,
    roles,
    host,
  }
}

function offerOf({ runtime }: Party): RouterOffer | undefined {
  return adapters.find((one) => one.runtime.id === runtime)?.runtime.router
}

/** A dev server is neither woken by mail nor part of `@all`. */
export function expectsMail(config: PeerConfig): boolean {
  return isAgent(config) || config.mailNotice
}

/** Who there is to write to. */
export class Directory {
  readonly #fleet: Fleet
  readonly #guests: Guests
  readonly #membership: Membership

  constructor(fleet: Fleet, guests: Guests, membership: Membership) {
    this.#membership = membership
    this.#fleet = fleet
    this.#guests = guests
  }

  all(): Party[] {
    return [
      THE_OWNER,
      ...this.#fleet.all().map(ofPeer),
      ...this.#guests.all().map(ofGuest),
      ...this.#membership.parties().map(ofFar),
    ]
  }

  /** This machine's own, as the others are told of them. */
  cards(): Card[] {
    const peers = this.#fleet.all().map(({ id, config }) => {
      const { name, description, runtime, roles } = config
      return {
        id,
        name,
        description,
        runtime,
        roles,
        intelligence: intelligenceOf(config),
        listens: expectsMail(config),
      }
    })
    const guests = this.#guests.all().map(
      ({ id, name, description }): Card => ({
        id,
        name,
        description,
        runtime: null,
        roles: [],
        intelligence: 'artificial',
        listens: true,
      }),
    )
    return [...peers, ...guests]
  }

  /** Null for one whose mail stays on this machine. The owner's is the console's. */
  hostOf(id: string): string | null {
    if (id === OWNER) return this.#membership.isHost ? CONSOLE : null
    return this.#fleet.find(id) ? null : (this.#membership.find(id)?.host ?? null)
  }

  /** The ids of those whose mail goes to that machine. */
  at(host: string): string[] {
    return [OWNER, ...this.#membership.parties().map(({ id }) => id)].filter(
      (id) => this.hostOf(id) === host,
    )
  }

  find(id: string): Party | undefined {
    if (id === OWNER) return THE_OWNER
    if (id === MUSTER) return MUSTER_ITSELF
    const peer = this.#fleet.find(id)
    const guest = this.#guests.find(id)
    const far = this.#membership.find(id)
    return peer ? ofPeer(peer) : guest ? ofGuest(guest) : far && ofFar(far)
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
    const wanted = nameOrId.replace(`${this.#membership.self}/`, (own, at) => (at === 0 ? '' : own))
    const party = all.find(({ id, name }) => id === wanted || name === wanted)
    if (party) return party
    const names = all.map(({ name }) => name).join(', ')
    throw new Refusal('not-found', `There is no peer named ${nameOrId}. Mail can go to: ${names}.`)
  }

  /** Each party once. An address that reaches nobody refuses them all. */
  resolve(addresses: readonly string[], sender: string): Party[] {
    const parties = addresses.flatMap((address) =>
      address.startsWith('@') ? this.#group(address, sender) : [this.#reader(address)],
    )
    return [...new Map(parties.map((party) => [party.id, party])).values()]
  }

  /** Why it takes no mail, or null if it does. */
  whyDeaf(party: Party): string | null {
    const offer = offerOf(party)
    if (offer?.schedules) return `${party.name} only sends, and takes no reply`
    // Only its own machine knows whether it is the built-in one.
    if (offer?.showsOwnersMail && this.#fleet.find(party.id)?.config.binary === null)
      return `${party.name} shows the owner's mail and has none of its own, so write to owner`
    return null
  }

  /** The owner, or a router that carries a person. */
  isPerson(id: string): boolean {
    const nature = this.#fleet.find(id)?.config.nature ?? this.#membership.find(id)?.intelligence
    return id === OWNER || nature === 'natural'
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
      intelligence: config
        ? intelligenceOf(config)
        : (this.#membership.find(sender)?.intelligence ?? others),
      repliable: kind !== 'muster' && !this.whyDeaf(party),
    }
  }

  #reader(nameOrId: string): Party {
    const party = this.named(nameOrId)
    const why = this.whyDeaf(party)
    if (why) throw new Refusal('invalid', `${why}.`)
    return party
  }

  #group(address: string, sender: string): Party[] {
    const others = this.all().filter(
      (party) => party.id !== sender && party.id !== OWNER && !this.whyDeaf(party),
    )
    const role = address.slice(1)
    const members = others.filter(({ id, roles }) => {
      const peer = this.#fleet.find(id)
      if (address !== EVERYONE) return roles.includes(role)
      return peer ? expectsMail(peer.config) : (this.#membership.find(id)?.listens ?? true)
    })
    if (members.length > 0) return members
    if (address === EVERYONE) throw new Refusal('not-found', 'There is no other agent to write to.')
    const roles = [...new Set(others.flatMap((party) => party.roles))].map((name) => `@${name}`)
    const remedy = roles.length > 0 ? `Choose from: ${roles.join(', ')}.` : 'Write to one by name.'
    throw new Refusal('not-found', `No other peer has the role ${role}. ${remedy}`)
  }
}
