import { existsSync, renameSync } from 'node:fs'
import type { Incident } from '#shared/backup'
import { Rule } from '#shared/rule'
import { asideName } from '../../files/text'
import { PeerRecord } from '../../fleet/record'
import type { Home } from '../../home'
import { Guest } from '../../mail/guests'
import type { Backups } from '../backups/backups'
import { openDatabase } from '../database'
import { anyFileOf, moveDatabase, removeDatabase } from '../database-files'
import { placesIn } from '../places'
import type { RunJob } from '../thread/jobs'
import { adopt } from './adoption'
import type { OfferFile, StoredOffer } from './offer'
import type { Roster } from './roster'
import { peersWithSockets, sight } from './strays'

interface RebuildParts {
  home: Home
  run: RunJob
  roster: Roster
  backups: Backups
  offer: OfferFile
}

interface Survivors {
  peers: PeerRecord[]
  rules: Rule[]
  guests: Guest[]
}

/** Makes a note of the damage before anything is moved. From then on, any engine finishes the work. */
export function noteDamage({ home, offer }: RebuildParts, cause: string): void {
  const setAside = anyFileOf(home.database) ? asideName(home.database) : null
  const incident: Incident = { at: Date.now(), cause, setAside, backup: null }
  const { incidents = [], allowRules = [], guessed = [] } = offer.current ?? {}
  offer.set({ incidents: [...incidents, incident], allowRules, guessed, rebuilt: false })
}

/** Sets the damaged database aside, and puts one in its place that has the peers, guests and deny rules. */
export async function rebuild(parts: RebuildParts, noted: StoredOffer): Promise<StoredOffer> {
  const { home, backups, roster, offer } = parts
  const incident = noted.incidents.at(-1)
  const aside = incident?.setAside
  // An engine that got no further may have moved it already, and even have made the new one.
  if (aside && !existsSync(aside)) moveDatabase(home.database, aside)
  const backup = await backups.lastGood()

  const removed = new Set(roster.removed())
  const kept = fromRoster(roster)
  const legible = aside ? await fromFile(parts, aside) : null
  const joined = <T extends { id: string }>(...lists: (T[] | undefined)[]): T[] => {
    const items = lists.flatMap((list) => list ?? []).filter(({ id }) => !removed.has(id))
    return items.filter(({ id }, index) => items.findIndex((item) => item.id === id) === index)
  }
  const guests = joined(kept.guests, legible?.guests)
  // The roster is as late as the last launch. Any other record may be behind what runs.
  const sure = new Set(kept.peers.flatMap(({ id, launch }) => (launch ? id : [])))
  const unsure = peersWithSockets(home).filter((id) => !sure.has(id) && !removed.has(id))
  const seen = await Promise.all(unsure.map((id) => sight(home, id)))
  const sightings = seen.filter((sighting) => sighting !== null)
  const { peers, guessed } = adopt(joined(kept.peers, legible?.peers), guests, sightings)

  const backedUp = backup && (await fromFile(parts, backups.pathOf(backup.name)))
  const rules = joined(kept.rules, noted.allowRules, legible?.rules, backedUp?.rules).sort(
    (a, b) => a.createdAt - b.createdAt,
  )
  const withEffect = (effect: Rule['effect']): Rule[] =>
    rules.filter((rule) => rule.effect === effect)
  create(home, { peers, guests, rules: withEffect('deny') })
  const rebuilt: StoredOffer = {
    incidents: noted.incidents.map((each) => (each === incident ? { ...each, backup } : each)),
    allowRules: withEffect('allow'),
    guessed: [...noted.guessed, ...guessed],
    rebuilt: true,
  }
  offer.set(rebuilt)
  return rebuilt
}

function parsed<T>(schema: { parse(value: unknown): T }, values: (() => unknown)[]): T[] {
  return values.flatMap((value) => {
    try {
      return [schema.parse(value())]
    } catch {
      return []
    }
  })
}

function fromRoster(roster: Roster): Survivors {
  const ids = roster.kept()
  const copies = (prefix: string): (() => unknown)[] =>
    ids.filter((id) => id.startsWith(prefix)).map((id) => () => roster.read(id))
  return {
    peers: parsed(PeerRecord, copies('p_')),
    rules: parsed(Rule, copies('r_')),
    guests: parsed(Guest, copies('g_')),
  }
}

/** For what the roster lacks, which is all of it in a home that only an earlier release has used. */
async function fromFile({ home, run }: RebuildParts, path: string): Promise<Survivors> {
  const rows = await run('legibleRoster', path, placesIn(home).scratch)
  const json = (text: unknown) => (): unknown => JSON.parse(String(text))
  return {
    peers: parsed(
      PeerRecord,
      rows.peers.map(({ record }) => json(record)),
    ),
    rules: parsed(
      Rule,
      rows.rules.map(({ rule }) => json(rule)),
    ),
    guests: parsed(
      Guest,
      rows.guests.map((row) => () => row),
    ),
  }
}

function create(home: Home, { peers, rules, guests }: Survivors): void {
  const path = placesIn(home).scratch
  removeDatabase(path)
  const database = openDatabase(path)
  try {
    const insert = (table: string, row: Record<string, string | null>): void => {
      const columns = Object.keys(row)
      const sql = `INSERT OR IGNORE INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`
      database.prepare(sql).run(...Object.values(row))
    }
    database.exec('BEGIN')
    for (const peer of peers) {
      // The roster does not follow turns, so the time to its idle sleep begins again.
      const vitals = { ...peer.vitals, activeAt: Date.now() }
      insert('peers', { id: peer.id, record: JSON.stringify({ ...peer, vitals }) })
    }
    for (const rule of rules) insert('rules', { id: rule.id, rule: JSON.stringify(rule) })
    for (const guest of guests) insert('guests', guest)
    database.exec('COMMIT; PRAGMA wal_checkpoint(TRUNCATE)')
  } finally {
    database.close()
  }
  removeDatabase(home.database)
  renameSync(path, home.database)
}
