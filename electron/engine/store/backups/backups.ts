import { mkdirSync, readdirSync, rmSync, statfsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Backup } from '#shared/backup'
import type { Home } from '../../home'
import { diskIsFull } from '../disk'
import { placesIn } from '../places'
import type { RunJob } from '../thread/jobs'
import { type BackupFile, backupsAmong, nameOf, surplus } from './rotation'

/** A backup must not be what fills the disk. */
const SPARE_BYTES = 4 * 1024 * 1024

export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0

/** The folder of backups. Its callers take turns. */
export class Backups {
  readonly #home: Home
  readonly #folder: string
  readonly #run: RunJob

  constructor(home: Home, run: RunJob) {
    this.#home = home
    this.#folder = placesIn(home).backups
    this.#run = run
  }

  pathOf(name: string): string {
    return join(this.#folder, name)
  }

  /** Newest first. */
  files(): BackupFile[] {
    try {
      return backupsAmong(readdirSync(this.#folder))
    } catch {
      return []
    }
  }

  async list(): Promise<Backup[]> {
    const all: Backup[] = []
    for (const file of this.files()) all.push(await this.describe(file, false))
    return all
  }

  async describe(file: BackupFile, checked: boolean): Promise<Backup> {
    const path = this.pathOf(file.name)
    return { ...file, bytes: sizeOf(path), contents: await this.#run('contentsOf', path, checked) }
  }

  /** The latest that passes a full check now. */
  async lastGood(): Promise<Backup | null> {
    for (const file of this.files()) {
      const backup = await this.describe(file, true)
      if (backup.contents) return backup
    }
    return null
  }

  /** Older ones go only once this one has passed its check. Those in `offered` stay. */
  async make(reason: Backup['reason'], offered: readonly string[]): Promise<Backup> {
    const { root, database } = this.#home
    const { bavail, bsize } = statfsSync(root)
    const needed = sizeOf(database) + sizeOf(`${database}-wal`) + SPARE_BYTES
    if (bavail * bsize < needed)
      throw diskIsFull(root, `A backup needs ${Math.ceil(needed / 1024 / 1024)} MB.`)
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    // The names keep their order when the clock is set back.
    const at = Math.max(Date.now(), (this.files()[0]?.at ?? 0) + 1)
    const name = nameOf(at, reason)
    const contents = await this.#run('backUp', database, this.pathOf('.partial'), this.pathOf(name))
    for (const old of surplus(this.files(), offered)) rmSync(this.pathOf(old), { force: true })
    return { name, at, reason, bytes: sizeOf(this.pathOf(name)), contents }
  }
}
