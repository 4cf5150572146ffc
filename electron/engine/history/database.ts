import { existsSync, renameSync } from 'node:fs'
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import type { z } from 'zod'
import { messageOf, Refusal } from '#shared/refusal'
import { setAside } from '../files/text'
import { sqliteCode } from '../store/database'
import { MIGRATIONS, SALVAGED_TABLES } from './tables'

const SQLITE_CORRUPT = 11
const SQLITE_NOTADB = 26

export function isDamage(error: unknown): boolean {
  const code = sqliteCode(error)
  return code === SQLITE_CORRUPT || code === SQLITE_NOTADB
}

/** `history.db`. It holds what runtimes may since have deleted, so it is never thrown away. */
export class HistoryDatabase {
  readonly #database: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()

  static open(path: string): HistoryDatabase {
    const database = new DatabaseSync(path)
    try {
      migrate(database, path)
      return new HistoryDatabase(database)
    } catch (error) {
      database.close()
      throw error
    }
  }

  /** Sets a damaged file aside, and begins a new one with what is still legible in it. */
  static replace(path: string, damage: unknown, notify: (text: string) => void): HistoryDatabase {
    const aside = setAside(path)
    for (const suffix of ['-wal', '-shm']) {
      if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix)
    }
    const fresh = HistoryDatabase.open(path)
    const saved = SALVAGED_TABLES.map((table) => fresh.#salvage(aside, table))
    fresh.run("UPDATE sessions SET cursor = NULL, standing = 'left'")
    const loss = saved.every(Boolean) ? '' : ' Some earlier sessions and past usage may be missing.'
    notify(`The history was damaged (${messageOf(damage)}) and is set aside as ${aside}.${loss}`)
    return fresh
  }

  constructor(database: DatabaseSync) {
    this.#database = database
  }

  /** The query names its parameters, as `:name`. */
  all<T>(row: z.ZodType<T>, sql: string, values: Record<string, SQLInputValue> = {}): T[] {
    return this.#prepared(sql)
      .all(values)
      .map((found) => row.parse(found))
  }

  /** Gives how many rows it changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(...values).changes)
  }

  /** Lets queries call a function of texts. */
  define(name: string, compute: (...texts: string[]) => string | number): void {
    this.#database.function(name, { varargs: true }, (...values) => compute(...values.map(String)))
  }

  transaction<T>(job: () => T): T {
    this.#database.exec('BEGIN IMMEDIATE')
    try {
      const result = job()
      this.#database.exec('COMMIT')
      return result
    } catch (error) {
      try {
        this.#database.exec('ROLLBACK')
      } catch {
        // Some errors, such as a full disk, end the transaction by themselves.
      }
      throw error
    }
  }

  close(): void {
    this.#database.close()
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  /** Copies rows up to the first that cannot be read. True if there was none. */
  #salvage(path: string, table: string): boolean {
    return this.transaction(() => {
      let damaged: DatabaseSync | undefined
      try {
        damaged = new DatabaseSync(path, { readOnly: true })
        const rows = damaged.prepare(`SELECT * FROM ${table}`)
        for (const row of rows.iterate()) {
          const values = Object.values(row)
          this.run(`INSERT INTO ${table} VALUES (${values.map(() => '?')})`, ...values)
        }
        return true
      } catch {
        return false
      } finally {
        damaged?.close()
      }
    })
  }
}

function migrate(database: DatabaseSync, path: string): void {
  // A thread that is on its way out may still hold the file.
  database.exec('PRAGMA busy_timeout = 5000')
  const version = Number(database.prepare('PRAGMA user_version').get()?.user_version)
  if (version > MIGRATIONS.length) {
    throw new Refusal('failed', `${path} was written by a newer Muster. Upgrade to open it.`)
  }
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
  for (const [index, sql] of MIGRATIONS.entries()) {
    if (index >= version) database.exec(`BEGIN; ${sql}; PRAGMA user_version = ${index + 1}; COMMIT`)
  }
}
