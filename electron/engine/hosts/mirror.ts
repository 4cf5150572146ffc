import { EventEmitter } from 'node:events'
import type { Approval } from '#shared/approval'
import { qualified } from '#shared/host'
import type { Heading } from '#shared/message'
import { type Peer, PeerName } from '#shared/peer'
import type { Rule } from '#shared/rule'
import { type Spent, sumOf } from '#shared/usage'
import type { HostLink, Visit } from './host-link'

const MAX_HOST_PEERS = 1000
const MAX_HOST_REQUESTS = 1000

/** A host's peers come after the console's own, in their order there. */
const POSITIONS_A_HOST = 1_000_000

interface MirrorEvents {
  peer: [Peer]
  removed: [peer: string]
  /** It waits, or has been settled. */
  approval: [Approval]
  rules: []
  usage: []
}

export interface MirrorParts {
  link: HostLink
  /** Its place among the hosts, from 1. */
  rank: number
  known: Peer[]
  /** Whether an id of a peer or a request is another machine's. A host cannot claim one. */
  isTaken(id: string): boolean
}

/** The console's copy of one host's fleet, under the names that it has here. It outlasts a link. */
export class Mirror extends EventEmitter<MirrorEvents> {
  readonly #parts: MirrorParts
  readonly #peers: Map<string, Peer>
  readonly #waiting = new Map<string, Approval>()
  #rules: Rule[] = []
  #spent = sumOf([])

  constructor(parts: MirrorParts) {
    super()
    this.#parts = parts
    const { link, known } = parts
    this.#peers = new Map(known.map((peer) => [peer.id, { ...peer, stale: true }]))
    link.on('visit', (visit) => this.#follow(visit))
    link.on('changed', () => {
      const stale = link.visit === null
      for (const peer of this.peers) if (peer.stale !== stale) this.#keep({ ...peer, stale })
    })
  }

  get peers(): Peer[] {
    return [...this.#peers.values()]
  }

  get waiting(): Approval[] {
    return [...this.#waiting.values()]
  }

  /** Those for its peers. What holds for the whole fleet is the console's. */
  get rules(): Rule[] {
    return this.#rules
  }

  get spent(): Spent {
    return this.#spent
  }

  peer(id: string): Peer | undefined {
    return this.#peers.get(id)
  }

  awaits(request: string): boolean {
    return this.#waiting.has(request)
  }

  named(peer: Peer): Peer {
    const { link, rank } = this.#parts
    const { name, repository, position } = peer
    return {
      ...peer,
      host: link.name,
      name: `${link.name}/${name}`,
      stale: false,
      position: rank * POSITIONS_A_HOST + position,
      repository: repository && { ...repository, root: `${link.name}:${repository.root}` },
    }
  }

  namedRequest(approval: Approval): Approval {
    const own = PeerName.safeParse(approval.peerName).data ?? 'unknown'
    return { ...approval, peerName: `${this.#parts.link.name}/${own}` }
  }

  namedMail<T extends Heading>(message: T): T {
    const { name } = this.#parts.link
    return { ...message, from: qualified(name, message.from), to: qualified(name, message.to) }
  }

  /** Whether it may tell of this. A peer that has been removed since is nobody's. */
  owns({ id, peer }: Pick<Approval, 'id' | 'peer'>): boolean {
    return !this.#parts.isTaken(id) && !this.#parts.isTaken(peer)
  }

  #follow(visit: Visit): void {
    visit.on('fleet.reset', ({ peers, approvals }) => {
      for (const peer of peers) this.#notePeer(peer)
      for (const { id } of this.peers) if (!peers.some((peer) => peer.id === id)) this.#drop(id)
      const missed = this.waiting.filter(({ id }) => !approvals.some((one) => one.id === id))
      for (const approval of approvals) this.#noteRequest(approval)
      for (const approval of missed) {
        visit.call('approval.get', { id: approval.id }).then(
          (settled) => this.#noteRequest(settled),
          () => visit.over || this.withdraw(approval),
        )
      }
      visit.call('rule.list', {}).then(noteRules, () => {})
      visit.call('usage.today', {}).then(noteSpent, () => {})
    })
    const noteRules = (rules: Rule[]): void => {
      this.#rules = rules.filter(({ scope }) => 'peer' in scope && this.#peers.has(scope.peer))
      this.emit('rules')
    }
    const noteSpent = (spent: Spent): void => {
      this.#spent = spent
      this.emit('usage')
    }
    visit.on('peer.changed', (peer) => this.#notePeer(peer))
    visit.on('peer.removed', ({ peer }) => this.#drop(peer))
    visit.on('approval.changed', (approval) => this.#noteRequest(approval))
    visit.on('rules.changed', noteRules)
    visit.on('usage.changed', noteSpent)
  }

  withdraw(approval: Approval): void {
    this.#waiting.delete(approval.id)
    this.emit('approval', {
      ...approval,
      deadline: null,
      outcome: { type: 'withdrawn', at: Date.now() },
    })
  }

  #notePeer(peer: Peer): void {
    const isNew = !this.#peers.has(peer.id)
    if (isNew && (this.#parts.isTaken(peer.id) || this.#peers.size >= MAX_HOST_PEERS)) return
    if (PeerName.safeParse(peer.name).success) this.#keep(this.named(peer))
  }

  #noteRequest(given: Approval): void {
    if (!this.#peers.has(given.peer) || !this.owns(given)) return
    const approval = this.namedRequest(given)
    const shown = this.#waiting.get(approval.id)
    if (approval.outcome) this.#waiting.delete(approval.id)
    else if (shown || this.#waiting.size < MAX_HOST_REQUESTS)
      this.#waiting.set(approval.id, approval)
    else return
    this.emit('approval', approval)
  }

  #keep(peer: Peer): void {
    this.#peers.set(peer.id, peer)
    this.emit('peer', peer)
  }

  #drop(id: string): void {
    for (const approval of this.waiting) if (approval.peer === id) this.withdraw(approval)
    if (this.#peers.delete(id)) this.emit('removed', id)
  }
}
