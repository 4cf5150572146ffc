import { DatabaseSync } from 'node:sqlite'
import { messageOf, Refusal } from '#shared/refusal'
import { setAside } from '../files/text'
import { MIGRATIONS } from './migrations'

export type Database = DatabaseSync

const SQLITE_CORRUPT = 11
const SQLITE_NOTADB = 26

export function sqliteCode(error: unknown): number | null {
  return error instanceof Error && 'errcode' in error ? Number(error.errcode) & 0xff : null
}

export function isDamage(error: unknown): boolean {
  const code = sqliteCode(error)
  return code === SQLITE_CORRUPT || code === SQLITE_NOTADB
}

export function openDatabase(path: string, notify: (text: string) => void): Database {
  try {
    return openMigrated(path, MIGRATIONS)
  } catch (error) {
    if (!isDamage(error)) throw error
    notify(`The database was damaged (${messageOf(error)}) and is set aside as ${setAside(path)}.`)
    return openMigrated(path, MIGRATIONS)
  }
}

/** `busyMs` is how long a statement waits for another connection's lock. */
export function openMigrated(path: string, migrations: readonly string[], busyMs = 0): Database {
  const database = new DatabaseSync(path)
  try {
    database.exec(`PRAGMA busy_timeout = ${busyMs}`)
    const version = Number(database.prepare('PRAGMA user_version').get()?.user_version)
    if (version > migrations.length) {
      throw new Refusal('failed', `${path} was written by a newer Muster. Upgrade to open it.`)
    }
    // A commit survives a crash of ours without waiting for the disk on the keystrokes' thread.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
    for (const [index, sql] of migrations.entries()) {
      if (index >= version)
        database.exec(`BEGIN; ${sql}; PRAGMA user_version = ${index + 1}; COMMIT`)
    }
    return database
  } catch (error) {
    database.close()
    throw error
  }
}
