import { copyFileSync, existsSync } from 'node:fs'
import { DatabaseSync, type SQLOutputValue } from 'node:sqlite'
import { type Database, openDatabase } from '../database'
import { removeDatabase } from '../database-files'
import { isDiskFull } from '../errors'

export type Row = Record<string, SQLOutputValue>

/** A page holds fewer rows than this. Past it a whole branch is lost, and the steps grow. */
const SINGLE_STEPS = 1000
const STEP_GROWTH = 1.05
const LONGEST_STEP = 2 ** 24

/** Reads a copy, brought to this release's schema if it can be, so the file itself stays as it is. */
export function withCopy<T>(path: string, scratch: string, use: (copy: Database) => T): T {
  removeDatabase(scratch)
  try {
    for (const suffix of ['', '-wal']) {
      if (existsSync(path + suffix)) copyFileSync(path + suffix, scratch + suffix)
    }
    const copy = openAnyhow(scratch)
    try {
      return use(copy)
    } finally {
      copy.close()
    }
  } finally {
    removeDatabase(scratch)
  }
}

function openAnyhow(path: string): Database {
  try {
    return openDatabase(path)
  } catch (error) {
    if (isDiskFull(error)) throw error
    const options = { defensive: false, open: true }
    const database = new DatabaseSync(path, options)
    // With this, SQLite reads a file that is shorter than its header says.
    database.exec('PRAGMA writable_schema = ON')
    return database
  }
}

/** Every row of a table that can still be read, in order. It feels its way past bad pages. */
export function* legibleRows(database: Database, table: string): Generator<Row> {
  const sql = `SELECT rowid AS _place, * FROM ${table} NOT INDEXED WHERE rowid > ? ORDER BY rowid`
  let after = 0
  for (let misses = 0, step = 1; step < LONGEST_STEP; misses++) {
    let rows: ReturnType<Database['prepare']>
    try {
      rows = database.prepare(sql)
    } catch {
      return
    }
    try {
      for (const { _place, ...row } of rows.iterate(after)) {
        if (Number(_place) <= after) throw new Error('a page is out of its place')
        after = Number(_place)
        misses = 0
        step = 1
        yield row
      }
      return
    } catch {
      if (misses > SINGLE_STEPS) step *= STEP_GROWTH
      after += Math.floor(step)
    }
  }
}

/** The tables that the roster mirrors. */
export function legibleRoster(
  path: string,
  scratch: string,
): Record<'peers' | 'rules' | 'guests', Row[]> {
  return withCopy(path, scratch, (copy) => ({
    peers: [...legibleRows(copy, 'peers')],
    rules: [...legibleRows(copy, 'rules')],
    guests: [...legibleRows(copy, 'guests')],
  }))
}
