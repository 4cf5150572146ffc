import { EventEmitter } from 'node:events'
import { z } from 'zod'
import { chore } from '#shared/chore'
import { type Host, NewHost } from '#shared/host'
import { Peer } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { RelayKeys } from '#shared/relay'
import type { Core } from '../core'
import { RecordFolder } from '../files/record-folder'
import { newId } from '../ids'
import type { Membership } from '../members/membership'
import { dial } from './dial'
import { HostLink, Visit } from './host-link'
import { Mirror } from './mirror'

const MAX_HOSTS = 50
const RECORD_BYTES = 16 * 1024 * 1024

/** A new field needs a default. */
export const HostRecord = NewHost.extend({
  id: z.string(),
  rank: z.number(),
  keys: RelayKeys.nullable(),
  revoked: z.boolean(),
  /** Up to here, its settled requests and its events have been copied. */
  copiedUntil: z.number(),
  /** As they last were, for a console that starts while it is offline. They are only a cache. */
  peers: z.array(Peer).catch([]),
})
export type HostRecord = z.infer<typeof HostRecord>

export interface Remote {
  name: string
  link: HostLink
  mirror: Mirror
}

interface HostsEvents {
  /** Before its first connection, so that listeners miss nothing. */
  added: [Remote]
  removed: [Remote]
  changed: []
}

type Parts = Pick<Core, 'home' | 'notices'> & {
  membership: Membership
  /** Whether a peer's or a request's id is this machine's own. */
  isOwn(id: string): boolean
}

const namesOf = (peers: Peer[]): string => peers.map(({ id, name }) => id + name).join()

const unknownHost = (name: string): Refusal =>
  new Refusal('not-found', `There is no host ${name}. List them with: muster host`)

/** The other machines, as the console has them. */
export class Hosts extends EventEmitter<HostsEvents> {
  readonly #parts: Parts
  readonly #records: RecordFolder<HostRecord>
  readonly #remotes = new Map<string, Remote>()
  readonly #adding = new Set<string>()
  readonly #closing = new AbortController()

  constructor(parts: Parts) {
    super()
    this.#parts = parts
    const { home, notices } = parts
    this.#records = new RecordFolder(home.hosts, HostRecord, {
      changed() {},
      notify: notices.add,
      maxBytes: RECORD_BYTES,
    })
  }

  /** Once every feature listens. */
  begin(): void {
    for (const record of this.records())
      this.#open(record)
        .link.connect()
        .catch(() => {})
    this.emit('changed')
  }

  close(): void {
    this.#closing.abort()
    for (const remote of this.all()) {
      remote.link.close()
      this.#remember(remote)
    }
  }

  all(): Remote[] {
    return [...this.#remotes.values()]
  }

  records(): HostRecord[] {
    return this.#records.all().sort((a, b) => a.rank - b.rank)
  }

  find(name: string): Remote | undefined {
    return this.#remotes.get(name)
  }

  get(name: string): Remote {
    const remote = this.find(name)
    if (remote) return remote
    throw unknownHost(name)
  }

  ofPeer(peer: unknown): Remote | undefined {
    if (typeof peer !== 'string' || this.#remotes.size === 0) return undefined
    return this.all().find(({ mirror }) => mirror.peer(peer))
  }

  record(name: string): HostRecord {
    const record = this.records().find((one) => one.name === name)
    if (record) return record
    throw unknownHost(name)
  }

  view(name: string): Host {
    const { target, node, keys, revoked } = this.record(name)
    const relay = revoked ? 'revoked' : keys && 'admitted'
    return { name, target, node, relay, ...this.get(name).link.standing }
  }

  views(): Host[] {
    return this.all().map(({ name }) => this.view(name))
  }

  update(name: string, changes: Partial<HostRecord>): void {
    this.#records.put({ ...this.record(name), ...changes })
    if ('keys' in changes) this.emit('changed')
  }

  async add(given: z.infer<typeof NewHost>): Promise<Remote> {
    const { name } = given
    this.#parts.membership.requireConsole()
    if (this.#remotes.has(name) || this.#adding.has(name))
      throw new Refusal('conflict', `There is already a host named ${name}. Choose another name.`)
    if (this.#remotes.size >= MAX_HOSTS)
      throw new Refusal('conflict', `There are ${MAX_HOSTS} hosts. Remove one first.`)
    this.#adding.add(name)
    const visit = await this.#visit(given, this.#closing.signal).finally(() =>
      this.#adding.delete(name),
    )
    try {
      const rank = (this.records().at(-1)?.rank ?? 0) + 1
      const fresh = {
        id: newId('h'),
        rank,
        keys: null,
        revoked: false,
        peers: [],
        copiedUntil: Date.now(),
      }
      const remote = this.#open(this.#records.put({ ...given, ...fresh }))
      this.emit('changed')
      await remote.link.connect(visit)
      return remote
    } catch (error) {
      visit.client.close()
      throw error
    }
  }

  remove(name: string): void {
    const remote = this.get(name)
    this.#records.remove(this.record(name))
    this.#remotes.delete(name)
    remote.link.close()
    this.emit('removed', remote)
    this.emit('changed')
  }

  async #visit(host: z.infer<typeof NewHost>, signal: AbortSignal): Promise<Visit> {
    const { home, membership } = this.#parts
    const visit = new Visit(host.name, await dial(home, host, signal))
    try {
      await visit.call('member.join', {
        name: host.name,
        fleet: membership.fleet,
        boot: membership.boot,
      })
      return visit
    } catch (error) {
      visit.client.close()
      throw error
    }
  }

  #open(record: HostRecord): Remote {
    const { name, rank, peers } = record
    const link = new HostLink(name, (signal) => this.#visit(record, signal))
    const isTaken = (id: string): boolean =>
      this.#parts.isOwn(id) ||
      this.all().some(
        (other) => other !== remote && (other.mirror.peer(id) || other.mirror.awaits(id)),
      )
    const remote: Remote = { name, link, mirror: new Mirror({ link, rank, known: peers, isTaken }) }
    this.#remotes.set(name, remote)
    link.on('changed', () => {
      this.#remember(remote)
      this.emit('changed')
    })
    const notePeers = chore(
      async () => {
        if (this.#remotes.get(name) !== remote) return
        if (namesOf(remote.mirror.peers) !== namesOf(this.record(name).peers))
          this.#remember(remote)
      },
      () => false,
    )
    remote.mirror.on('peer', notePeers).on('removed', notePeers)
    this.emit('added', remote)
    return remote
  }

  #remember({ name, mirror }: Remote): void {
    try {
      this.update(name, {
        peers: mirror.peers.map((peer) => ({ ...peer, args: peer.args.slice(0, 20), items: [] })),
      })
    } catch {
      // A full disk costs only the tiles of a host that is offline at the next start.
    }
  }
}
