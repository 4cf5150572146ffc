import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { CONSOLE } from '#shared/host'
import { type Card, Roll } from '#shared/parcel'
import { Refusal } from '#shared/refusal'
import { readRecord, writeRecord } from '../files/record-file'

const RECORD_BYTES = 32 * 1024 * 1024

/** A new field needs a default. */
export const MemberRecord = z.object({
  /** What the others call this machine. Null while it is alone. */
  self: z.string().nullable(),
  /** Tells one console's fleet from another's. */
  fleet: z.string(),
  stamp: z.number(),
  members: Roll.shape.members,
  /** Of the other machines. */
  rolls: z.array(Roll),
})
type MemberRecord = z.infer<typeof MemberRecord>

export type FarParty = Card & { host: string }

interface MembershipEvents {
  /** Who there is on other machines, or how they are reached. */
  changed: []
  /** This machine's own roll. */
  own: []
  /** Its engine is another, which has forgotten the receipts that it had yet to send. */
  restarted: [host: string]
}

const alone = (stamp = 0): MemberRecord => ({
  self: null,
  fleet: randomUUID(),
  stamp,
  members: {},
  rolls: [],
})

/** This machine's place in a fleet of several, and its copy of their registry. Alone, it stores nothing. */
export class Membership extends EventEmitter<MembershipEvents> {
  readonly boot = randomUUID()
  readonly #path: string
  #record: MemberRecord
  #parties = new Map<string, FarParty>()
  #cards: Card[] = []
  #stamp: number

  constructor(path: string, notify: (text: string) => void) {
    super()
    this.#path = path
    this.#record = readRecord(path, MemberRecord, notify, RECORD_BYTES) ?? alone()
    this.#stamp = Math.max(Date.now(), this.#record.stamp + 1)
    this.#index()
  }

  get self(): string | null {
    return this.#record.self
  }

  get fleet(): string {
    return this.#record.fleet
  }

  /** Whether another machine is the console, and so has the owner's mail. */
  get isHost(): boolean {
    return this.self !== null && this.self !== CONSOLE
  }

  /** The other machines. */
  get others(): string[] {
    return Object.keys(this.#record.members).filter((name) => name !== this.self)
  }

  /** Null unless that machine is on the relay. */
  signerOf(host: string): string | null {
    const { members } = this.#record
    return Object.hasOwn(members, host) ? (members[host] ?? null) : null
  }

  parties(): FarParty[] {
    return [...this.#parties.values()]
  }

  find(id: string): FarParty | undefined {
    return this.#parties.get(id)
  }

  get own(): Roll {
    const members = this.self === CONSOLE ? this.#record.members : {}
    return {
      host: this.self ?? CONSOLE,
      stamp: this.#stamp,
      boot: this.boot,
      parties: this.#cards,
      members,
    }
  }

  /** This machine's first. */
  rolls(): Roll[] {
    return [this.own, ...this.#record.rolls]
  }

  requireConsole(): void {
    if (!this.isHost) return
    throw new Refusal(
      'conflict',
      `This machine is the host ${this.self} of another console. Do that there, or first run: muster host leave`,
    )
  }

  noteCards(cards: Card[]): void {
    if (isDeepStrictEqual(cards, this.#cards)) return
    this.#cards = cards
    this.#renew()
  }

  lead(members: Roll['members']): void {
    if (this.self === CONSOLE && isDeepStrictEqual(members, this.#record.members)) return
    this.#store({ self: CONSOLE, members })
    this.#renew()
  }

  join(name: string, fleet: string, consoleBoot: string): void {
    const refuse = (words: string): never => {
      throw new Refusal('conflict', words)
    }
    if (consoleBoot === this.boot) refuse("That is this machine's own Muster.")
    if (this.self === CONSOLE)
      refuse('That machine is a console, with hosts or a relay of its own.')
    if (this.self === name && this.fleet === fleet) return
    if (this.self !== null) {
      const whose = this.fleet === fleet ? 'this' : 'another'
      refuse(
        `That machine is the host ${this.self} of ${whose} console. To free it, run there: ~/.muster/bin/muster host leave`,
      )
    }
    this.#store({ self: name, fleet, members: { [CONSOLE]: null } })
    this.#renew()
  }

  leave(): void {
    // A console stays the same one to a host that it could not tell.
    const kept = this.self === CONSOLE ? { fleet: this.fleet } : {}
    if (this.self !== null) this.#store({ ...alone(this.#stamp), ...kept })
  }

  /** The caller vouches that it comes from the machine that it names. An id stays with who had it first. */
  adopt(roll: Roll): void {
    const { host, stamp, boot } = roll
    const before = this.#record.rolls.find((one) => one.host === host)
    if (!this.others.includes(host) || (before && before.stamp >= stamp)) return
    const isFree = ({ id }: Card): boolean =>
      (this.find(id)?.host ?? host) === host && !this.#cards.some((own) => own.id === id)
    const members = host === CONSOLE ? { [CONSOLE]: null, ...roll.members } : this.#record.members
    const others = this.#record.rolls.filter((one) => one !== before)
    this.#store({ members, rolls: [...others, { ...roll, parties: roll.parties.filter(isFree) }] })
    if (before?.boot !== boot) this.emit('restarted', host)
  }

  #renew(): void {
    this.#stamp = Math.max(Date.now(), this.#stamp + 1)
    if (this.self !== null) this.emit('own')
  }

  #store(changes: Partial<MemberRecord>): void {
    const next = { ...this.#record, stamp: this.#stamp, ...changes }
    const rolls = next.rolls.filter(({ host }) => Object.hasOwn(next.members, host))
    this.#record = writeRecord(this.#path, { ...next, rolls })
    this.#index()
    this.emit('changed')
  }

  #index(): void {
    const all = this.#record.rolls.flatMap(({ host, parties }) =>
      parties.map((card) => ({ ...card, host })),
    )
    this.#parties = new Map(all.map((party) => [party.id, party]))
  }
}
