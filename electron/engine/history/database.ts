import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import type { z } from 'zod'
import { messageOf } from '#shared/refusal'
import { asideName } from '../files/text'
import { openMigrated, transaction } from '../store/database'
import { moveDatabase } from '../store/database-files'
import { Damage } from '../store/errors'
import { refuseNewer } from '../store/newer'
import { MIGRATIONS, SALVAGED_TABLES } from './tables'

/** A thread that is on its way out may still hold the file. */
const BUSY_MS = 5000

/** `history.db`. It holds what runtimes may since have deleted, so it is never thrown away. */
export class HistoryDatabase {
  readonly #database: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()

  static open(path: string): HistoryDatabase {
    const { version, damage } = refuseNewer(path, MIGRATIONS)
    // What a bad log has lost is read from the transcripts again, since the cursors went with it.
    if (damage && version === null) throw new Damage(damage)
    return new HistoryDatabase(openMigrated(path, MIGRATIONS, BUSY_MS))
  }

  /** Sets a damaged file aside, and begins a new one with what is still legible in it. */
  static replace(path: string, damage: unknown, notify: (text: string) => void): HistoryDatabase {
    const aside = asideName(path)
    moveDatabase(path, aside)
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
    return transaction(this.#database, job, 'immediate')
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
