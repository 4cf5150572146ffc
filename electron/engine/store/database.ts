import { DatabaseSync, type StatementSync } from 'node:sqlite'
import { attempt } from '#adapters/attempt'
import { MIGRATIONS } from './migrations'

export type Database = DatabaseSync

/** Hears of what every statement does, whichever feature ran it and whatever that makes of an error. */
interface Witness {
  wrote(): void
  failed(error: unknown): void
}

export function openDatabase(path: string): Database {
  return openMigrated(path, MIGRATIONS)
}

export function versionOf(database: Database): number {
  return Number(database.prepare('PRAGMA user_version').get()?.user_version)
}

/**
 * To open a file is to write to it, so ask `refuseNewer` first. `busyMs` is how long a statement
 * waits for another connection's lock.
 */
export function openMigrated(path: string, migrations: readonly string[], busyMs = 0): Database {
  const database = new DatabaseSync(path)
  try {
    database.exec(`PRAGMA busy_timeout = ${busyMs}`)
    const version = versionOf(database)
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

/**
 * All of the job's writes, or none. A `savepoint` may be part of a larger transaction. An
 * `immediate` one takes the lock first, for a file that another connection writes to.
 */
export function transaction<T>(
  database: Database,
  job: () => T,
  kind: 'savepoint' | 'immediate' = 'savepoint',
): T {
  database.exec(kind === 'savepoint' ? 'SAVEPOINT job' : 'BEGIN IMMEDIATE')
  try {
    const result = job()
    database.exec(kind === 'savepoint' ? 'RELEASE job' : 'COMMIT')
    return result
  } catch (error) {
    // After a full disk SQLite has rolled back by itself, which an older Node cannot tell.
    if (database.isTransaction !== false) attempt(() => database.exec('ROLLBACK'))
    throw error
  }
}

/** SQLite has no hook for errors, so this goes round the methods that run statements. */
export function witness(database: Database, { wrote, failed }: Witness): void {
  const watch = <T extends object>(
    owner: T,
    name: keyof T,
    done: (result: never) => void,
  ): void => {
    const method = owner[name] as (...args: unknown[]) => never
    owner[name] = ((...args: unknown[]) => {
      try {
        const result = method.apply(owner, args)
        done(result)
        return result
      } catch (error) {
        failed(error)
        throw error
      }
    }) as T[keyof T]
  }
  const nothing = (): void => {}
  watch(database, 'exec', nothing)
  watch(database, 'prepare', (statement: StatementSync) => {
    watch(statement, 'get', nothing)
    watch(statement, 'all', nothing)
    watch(statement, 'run', wrote)
  })
}
