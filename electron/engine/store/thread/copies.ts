import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import type { Contents } from '#shared/backup'
import { type Database, versionOf } from '../database'
import { Damage, isDamage } from '../errors'
import { MIGRATIONS } from '../migrations'

/** A reader waits only while a log is being recovered. */
const BUSY_MS = 5000

export function reading<T>(path: string, use: (database: Database) => T): T {
  const database = new DatabaseSync(path, { readOnly: true })
  try {
    database.exec(`PRAGMA busy_timeout = ${BUSY_MS}`)
    return use(database)
  } finally {
    database.close()
  }
}

/** The quick check reads every page. The full one also compares each index with its table. */
export function check(path: string, depth: 'quick' | 'integrity' = 'integrity'): void {
  reading(path, (database) => {
    if (versionOf(database) === 0) throw new Damage('it is empty')
    const [finding] = Object.values(database.prepare(`PRAGMA ${depth}_check(1)`).get() ?? {})
    if (finding !== 'ok') throw new Damage(String(finding).split('\n').at(-1))
  })
}

export function countRows(database: Database): Contents {
  const count = (table: string): number =>
    Number(database.prepare(`SELECT count(*) AS rows FROM ${table}`).get()?.rows)
  return {
    peers: count('peers'),
    rules: count('rules'),
    messages: count('messages'),
    requests: count('approvals'),
  }
}

/** Null for one that is damaged, or of a later release. */
export function contentsOf(path: string, checked: boolean): Contents | null {
  try {
    if (checked) check(path)
    return reading(path, (database) =>
      versionOf(database) > MIGRATIONS.length ? null : countRows(database),
    )
  } catch {
    return null
  }
}

/** For a file that no connection has open, since closing it would drop their locks. */
export function flushFile(path: string): void {
  const file = openSync(path, 'r+')
  try {
    fsyncSync(file)
  } finally {
    closeSync(file)
  }
}

/** The copy gets its name only once it is whole and sound. A `Damage` is always the source's. */
export function backUp(source: string, partial: string, target: string): Contents {
  check(source, 'quick')
  try {
    writeFileSync(partial, '', { mode: 0o600 })
    reading(source, (database) => database.prepare('VACUUM INTO ?').run(partial))
    try {
      check(partial)
    } catch (error) {
      if (!isDamage(error)) throw error
      check(source)
      throw new Error('the copy came out damaged, so the disk may be failing')
    }
    const contents = reading(partial, countRows)
    flushFile(partial)
    renameSync(partial, target)
    return contents
  } finally {
    rmSync(partial, { force: true })
  }
}
