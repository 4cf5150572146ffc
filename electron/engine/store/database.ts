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

export function openDatabase(path: string, notify: (text: string) => void): Database {
  try {
    return open(path)
  } catch (error) {
    const code = sqliteCode(error)
    if (code !== SQLITE_CORRUPT && code !== SQLITE_NOTADB) throw error
    notify(`The database was damaged (${messageOf(error)}) and is set aside as ${setAside(path)}.`)
    return open(path)
  }
}

function open(path: string): Database {
  const database = new DatabaseSync(path)
  try {
    const version = Number(database.prepare('PRAGMA user_version').get()?.user_version)
    if (version > MIGRATIONS.length) {
      throw new Refusal('failed', `${path} was written by a newer Muster. Upgrade to open it.`)
    }
    // A commit survives a crash of ours without waiting for the disk on the keystrokes' thread.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
    for (const [index, sql] of MIGRATIONS.entries()) {
      if (index >= version)
        database.exec(`BEGIN; ${sql}; PRAGMA user_version = ${index + 1}; COMMIT`)
    }
    return database
  } catch (error) {
    database.close()
    throw error
  }
}
