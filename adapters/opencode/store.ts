import { existsSync, readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import type { Environment } from '../contract'

/** A build from another release channel than the usual ones has that channel in the name. */
const STORE_NAME = /^opencode(-[\w.-]+)?\.db$/

export function dataFolder(env: Partial<Environment>): string {
  return join(env.XDG_DATA_HOME || `${env.HOME}/.local/share`, 'opencode')
}

/** Where OpenCode keeps its sessions under this environment: a database, or the folder of one. */
export function storePlace(env: Partial<Environment>): string {
  return resolve(dataFolder(env), env.OPENCODE_DB ?? '')
}

/** Runs `read` on one snapshot of the database that has this session. Null if none has. */
export function readStore<T>(
  place: string,
  session: string,
  read: (store: DatabaseSync) => T,
): T | null {
  // The CLI loads the adapters too, on a Node that has no SQLite.
  const sqlite = process.getBuiltinModule('node:sqlite')
  for (const file of databasesAt(place)) {
    const store = new sqlite.DatabaseSync(file, { readOnly: true })
    try {
      store.exec('BEGIN')
      if (holds(store, session)) return read(store)
    } finally {
      store.close()
    }
  }
  return null
}

/** When the session's latest message was made. 0 if it has none, or the store cannot be read. */
export function latestTimeIn(place: string, session: string): number {
  const sql = 'SELECT max(time_created) AS at FROM message WHERE session_id = ?'
  try {
    return Number(readStore(place, session, (store) => store.prepare(sql).get(session)?.at) ?? 0)
  } catch {
    return 0
  }
}

function databasesAt(place: string): string[] {
  if (!existsSync(place)) return []
  if (!statSync(place).isDirectory()) return [place]
  const names = readdirSync(place).filter((name) => STORE_NAME.test(name))
  return names.map((name) => join(place, name))
}

/** A database that OpenCode has only just made has no tables yet. */
function holds(store: DatabaseSync, session: string): boolean {
  return Boolean(
    store.prepare("SELECT 1 FROM sqlite_master WHERE name = 'session'").get() &&
      store.prepare('SELECT 1 FROM session WHERE id = ?').get(session),
  )
}
