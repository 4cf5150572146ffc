import { isDeepStrictEqual } from 'node:util'
import type { Fleet } from '../../fleet/fleet'
import { PeerRecord } from '../../fleet/record'
import type { Guests } from '../../mail/guests'
import type { Rulebook } from '../../rules/rulebook'
import type { Disk } from '../disk'
import { isDiskFull } from '../errors'
import type { Roster } from './roster'

/** The copies that exist are compared this long after a start, which has no time for that. */
const AUDIT_MS = 3000

interface Item {
  id: string
}

interface Mirrored<T extends Item> {
  all(): readonly T[]
  /** The part of an item whose change is worth a write. */
  essence(item: T): unknown
  /** The part that says what it may do. A copy that is behind on this is worse than none. */
  powers(item: T): unknown
  parse(stored: unknown): T | undefined
}

/** All that is needed to take hold of a peer again. What changes with every turn is left out. */
function essenceOf(record: PeerRecord): unknown {
  const { since: _since, task: _task, lastMessage: _last, unread: _unread, ...rest } = record
  const { endingAs, fresh, dueAt, prompted } = record.vitals
  const { state } = record.status
  return { ...rest, status: state, vitals: [endingAs, fresh, dueAt !== null, prompted] }
}

class Mirror<T extends Item> {
  readonly #known: Map<string, T>
  readonly #roster: Roster
  readonly #disk: Disk
  readonly #kind: Mirrored<T>

  constructor(roster: Roster, disk: Disk, kept: Set<string>, kind: Mirrored<T>) {
    this.#roster = roster
    this.#disk = disk
    this.#kind = kind
    this.#known = new Map(kind.all().map((item) => [item.id, item]))
    for (const item of kind.all()) if (!kept.has(item.id)) this.#write(item)
  }

  changed(item: T): void {
    const { essence, powers } = this.#kind
    const before = this.#known.get(item.id)
    this.#known.set(item.id, item)
    if (before && isDeepStrictEqual(essence(before), essence(item))) return
    const written = this.#write(item)
    if (!written && before && !isDeepStrictEqual(powers(before), powers(item)))
      this.#safely(() => this.#roster.forget(item.id))
  }

  removed(id: string): void {
    this.#known.delete(id)
    this.#safely(() => this.#roster.forget(id))
    this.#eventually(id, () => this.#roster.markRemoved(id))
  }

  allChanged(): void {
    const ids = new Set(this.#kind.all().map(({ id }) => id))
    for (const id of this.#known.keys()) if (!ids.has(id)) this.removed(id)
    for (const item of this.#kind.all()) this.changed(item)
  }

  /** A crash can come between a change and its copy, and an older release makes no copies. */
  audit(): void {
    const { all, parse, essence } = this.#kind
    for (const item of all()) {
      const copy = parse(this.#roster.read(item.id))
      if (!copy || !isDeepStrictEqual(essence(copy), essence(item))) this.#write(item)
    }
  }

  #write(item: T): boolean {
    let written = false
    this.#eventually(item.id, () => {
      this.#roster.keep(item.id, JSON.stringify(item))
      written = true
    })
    return written
  }

  #eventually(id: string, write: () => void): void {
    this.#safely(() => this.#disk.eventually(write, `roster ${id}`))
  }

  /** The change itself is stored, and must not fail for want of its copy. */
  #safely(job: () => void): void {
    try {
      job()
    } catch (error) {
      if (!isDiskFull(error)) console.error('Cannot keep the roster:', error)
    }
  }
}

interface MirrorParts {
  roster: Roster
  disk: Disk
  fleet: Fleet
  rulebook: Rulebook
  guests: Guests
}

/** Copies each change to the roster before it is acknowledged. Returns the way to stop. */
export function keepRoster({ roster, disk, fleet, rulebook, guests }: MirrorParts): () => void {
  const kept = new Set(roster.kept())
  const peers = new Mirror(roster, disk, kept, {
    all: () => fleet.all(),
    essence: essenceOf,
    powers: ({ config, env }) => [config, env],
    parse: (stored) => PeerRecord.safeParse(stored).data,
  })
  fleet.on('changed', (id) => {
    const record = fleet.find(id)
    if (record) peers.changed(record)
  })
  fleet.on('removed', (id) => peers.removed(id))

  const lists = [rulebook, guests].map((list: ItemList) => {
    const whole = (item: Item): unknown => item
    const mirror = new Mirror<Item>(roster, disk, kept, {
      essence: whole,
      powers: whole,
      all: () => list.all(),
      parse: (stored) => stored as Item | undefined,
    })
    list.on('changed', () => mirror.allChanged())
    return mirror
  })

  const timer = setTimeout(() => {
    for (const mirror of [peers, ...lists]) mirror.audit()
  }, AUDIT_MS).unref()
  return () => clearTimeout(timer)
}

interface ItemList {
  all(): readonly Item[]
  on(event: 'changed', listener: () => void): unknown
}
