import { projectOf } from '#shared/desk/records'
import { OWNER } from '#shared/peer'
import { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import type { Core } from '../core'
import type { PeerRecord } from '../fleet/record'
import type { PostOffice } from '../mail/post-office'
import { directLink } from '../server/direct-link'
import type { Caller } from '../server/hub'
import type { Worktrees } from '../worktrees/worktrees'
import type { Actor, Desk } from './desk'
import type { Records } from './records'

/** What every part of the Desk stands on. */
export interface Office extends Pick<Core, 'home' | 'fleet' | 'hub' | 'settings' | 'notices'> {
  desk: Desk
  post: PostOffice
  worktrees: Worktrees
}

export const COORDINATOR = 'coordinator'

export function occupantOf(
  { fleet }: Pick<Office, 'fleet'>,
  address: string,
): PeerRecord | undefined {
  return fleet.all().find(({ seat }) => seat === address)
}

/** Who a party's mail goes to on this machine, if anyone. */
export function mailPartyOf(office: Office, party: string): string | undefined {
  return party === OWNER ? OWNER : occupantOf(office, party)?.id
}

/** Through the protocol, so that a seat's peer passes every check that any other does. */
export function asOwner<T>({ hub }: Office, job: (engine: Client) => Promise<T>): Promise<T> {
  const engine = new Client(directLink(hub, { role: 'owner' }))
  return job(engine).finally(() => engine.close())
}

export function actorOf({ fleet }: Office, caller: Caller, as?: string): Actor {
  if (caller.role === 'owner')
    return as ? { name: as, author: `${OWNER} as ${as}` } : { name: OWNER, author: OWNER }
  const seat = caller.role === 'peer' ? fleet.get(caller.peer).seat : null
  if (!seat)
    throw new Refusal('forbidden', 'Only the owner, and a peer in a seat, may use the Desk.')
  if (as && as !== seat) throw new Refusal('forbidden', `You may act only as ${seat}.`)
  return { name: seat, author: seat }
}

/** The project in which its bare task ids are looked for first. */
export const homeProject = ({ name }: Actor): string | undefined =>
  name === OWNER ? undefined : projectOf(name)

export function requireCoordinator(
  records: Records,
  { name }: Actor,
  project: string,
  what: string,
): void {
  if (name === OWNER || (projectOf(name) === project && records.seat(name).role === COORDINATOR))
    return
  throw new Refusal('forbidden', `Only the owner or a coordinator of ${project} may ${what}.`)
}

/** Refuses a party that is not the owner or a seat in use. */
export function requireParty(records: Records, party: string): void {
  if (party !== OWNER && records.seat(party).retired)
    throw new Refusal('conflict', `${party} is retired.`)
}
