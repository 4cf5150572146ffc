import { EventEmitter } from 'node:events'
import { existsSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import {
  type Backup,
  describeBackup,
  describeDamage,
  describeGuessed,
  type Offer,
} from '#shared/backup'
import { messageOf } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { asideName } from '../files/text'
import type { Home } from '../home'
import { Backups } from './backups/backups'
import { type Database, openDatabase } from './database'
import { moveDatabase, removeDatabase } from './database-files'
import { isDamage } from './errors'
import { MIGRATIONS } from './migrations'
import { refuseNewer } from './newer'
import { type Places, placesIn } from './places'
import { OfferFile } from './recovery/offer'
import { noteDamage, rebuild } from './recovery/rebuild'
import { Roster } from './recovery/roster'
import type { RunJob } from './thread/jobs'

const HOW_TO_ANSWER = 'Restore or decline in the window, or run: muster backup'

/**
 * `muster.db` as a file: what is done to it before it is opened and after it is closed. It lasts for
 * as long as the engine, which closes its features and opens them again when this says `reopen`.
 */
export class Store extends EventEmitter<{ reopen: [] }> {
  readonly home: Home
  readonly places: Places
  readonly run: RunJob
  readonly backups: Backups
  readonly roster: Roster
  readonly offer: OfferFile
  /** Work on whole databases takes turns, and the file is not moved under it. */
  readonly turns = new Serial()
  /** For the owner, once there is a way to tell. */
  readonly news: string[] = []
  /** What the restore that is under way has to tell once it is finished. */
  restored = 'The restore is finished.'
  restoreFailure: string | null = null
  #damage: string | null = null
  #inode = 0

  constructor(home: Home, run: RunJob) {
    super()
    this.home = home
    this.places = placesIn(home)
    this.run = run
    this.backups = new Backups(home, run)
    this.roster = new Roster(this.places.roster)
    this.offer = new OfferFile(this.places.offer, (text) => this.news.push(text))
  }

  get damaged(): boolean {
    return this.#damage !== null
  }

  /** True if the error tells of damage, which is then dealt with. */
  report(error: unknown): boolean {
    if (!isDamage(error)) return false
    this.#damage ??= messageOf(error)
    this.emit('reopen')
    return true
  }

  /** SQLite goes on writing to a file that has been deleted or replaced, and all that would be lost. */
  get displaced(): boolean {
    const { root, database } = this.home
    return statSync(database, { throwIfNoEntry: false })?.ino !== this.#inode && existsSync(root)
  }

  /** Reads only a header, unless a crash, an upgrade, damage or a restore calls for more. */
  async open(): Promise<Database> {
    const path = this.home.database
    const { version, damage, short } = refuseNewer(path, MIGRATIONS)
    const lost = version ? null : this.#loss()
    this.#damage ??= damage ?? lost
    if (!this.#damage && this.offer.current?.rebuilt !== false) {
      try {
        if (short) await this.run('check', path)
        if (version && version < MIGRATIONS.length) await this.backUp('upgrade')
        if (existsSync(this.places.staged)) await this.#finishRestore()
        return this.#connect()
      } catch (error) {
        if (!isDamage(error)) throw error
        this.#damage ??= messageOf(error)
      }
    }
    await this.#replace()
    return this.#connect()
  }

  async close(database: Database): Promise<void> {
    await this.turns.run(() => {})
    const path = this.home.database
    const rescued = this.places.scratch
    const rescue = this.displaced
    try {
      if (rescue) {
        removeDatabase(rescued)
        database.prepare('VACUUM INTO ?').run(rescued)
      }
    } finally {
      database.close()
    }
    if (!rescue) return
    const aside = existsSync(path) ? asideName(path) : null
    if (aside) moveDatabase(path, aside)
    removeDatabase(path)
    renameSync(rescued, path)
    const other = aside ? ` The file that had taken its place is set aside as ${aside}.` : ''
    this.news.push(`${path} was removed while in use, and has been written again whole.${other}`)
  }

  backUp(reason: Backup['reason']): Promise<Backup> {
    return this.turns.run(() => this.backups.make(reason, this.offer.backups))
  }

  #connect(): Database {
    const database = openDatabase(this.home.database)
    this.#inode = statSync(this.home.database).ino
    return database
  }

  /** What has become of a database that has no schema. Null in a home that never had one. */
  #loss(): string | null {
    const { home } = this
    const traces = [
      home.runFile('owner.token'),
      this.places.roster,
      this.places.backups,
      join(home.root, 'peers'),
    ]
    if (!traces.some((path) => existsSync(path))) return null
    return existsSync(home.database) ? 'it is empty' : 'it is missing'
  }

  async #replace(): Promise<void> {
    if (this.offer.current?.rebuilt !== false) noteDamage(this, this.#damage ?? 'unknown')
    removeDatabase(this.places.staged)
    if (this.offer.current) this.news.push(describeOffer(await rebuild(this, this.offer.current)))
    this.#damage = null
  }

  async #finishRestore(): Promise<void> {
    const { database } = this.home
    const { staged } = this.places
    try {
      // Both must have this release's schema.
      openDatabase(database).close()
      await this.run('merge', database, staged)
    } catch (error) {
      removeDatabase(staged)
      this.restoreFailure = `The restore has failed, and changed nothing: ${messageOf(error)}.`
      this.news.push(this.restoreFailure)
      return this.run('check', database)
    }
    this.offer.end()
    renameSync(staged, database)
    // A connection that only reads leaves an empty log and its index behind.
    removeDatabase(staged)
    this.news.push(this.restored)
  }
}

export function describeOffer({ incidents, guessed }: Offer): string {
  const latest = incidents.slice(-1)
  return [
    ...latest.flatMap((incident) => [
      describeDamage(incident),
      describeBackup(incident, Date.now()),
    ]),
    ...(guessed.length > 0 ? [describeGuessed(guessed)] : []),
    HOW_TO_ANSWER,
  ].join(' ')
}
