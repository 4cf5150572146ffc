import { renameSync } from 'node:fs'
import type { Restored } from '#shared/backup'
import type { Rule } from '#shared/rule'
import { type Database, openDatabase } from '../database'
import { removeDatabase } from '../database-files'
import { isDiskFull } from '../errors'
import { check, countRows, flushFile, reading } from './copies'
import { legibleRows, type Row, withCopy } from './salvage'
import { DERIVED, PRESENT_ONLY, RESTORED, type Table } from './tables'

const UNDELIVERED =
  'it was still waiting in the restored records, and may have arrived since; retry it if it has not'

interface Order {
  /** The database that is in use. */
  present: string
  /** Backups and damaged files, oldest first. */
  sources: string[]
  staging: string
  scratch: string
  /** The ids of the peers, rules and guests that the owner has removed. */
  removed: string[]
  /** The only allow rules that come back. */
  allowRules: Rule[]
  /** For each agent, where a message to it is looked for before it is sent again. */
  doubts: Record<string, string>
  now: number
}

/**
 * The first half of a restore, which runs beside the engine: gathers in `staging` what the sources
 * have and the present database lacks, changed so that none of it acts by itself.
 */
export function stage(order: Order): Restored {
  const partial = `${order.staging}.partial`
  removeDatabase(partial)
  try {
    const restored = gatherInto(partial, order)
    flushFile(partial)
    renameSync(partial, order.staging)
    return restored
  } finally {
    removeDatabase(partial)
  }
}

function gatherInto(path: string, order: Order): Restored {
  const staged = openDatabase(path)
  try {
    // Nothing relies on this file until it has its name, and a log would double its size.
    staged.exec('PRAGMA journal_mode = MEMORY; BEGIN')
    reading(order.present, (present) => {
      for (const source of order.sources) {
        withCopy(source, order.scratch, (copy) => {
          for (const [name, table] of Object.entries(RESTORED))
            gather(name, table, legibleRows(copy, name), { staged, present })
        })
      }
    })
    const undelivered = disarm(staged, order)
    staged.exec('COMMIT')
    return { ...countRows(staged), undelivered }
  } finally {
    staged.close()
  }
}

function columnsOf(database: Database, name: string, table?: Table): string[] {
  const columns = database.prepare('SELECT name FROM pragma_table_info(?)').all(name)
  return columns.map((column) => String(column.name)).filter((found) => found !== table?.serial)
}

function gather(
  name: string,
  table: Table,
  rows: Iterable<Row>,
  { staged, present }: Record<'staged' | 'present', Database>,
): void {
  const same = table.identity.map((column) => `${column} = ?`).join(' AND ')
  const inPresent = present.prepare(`SELECT 1 FROM ${name} WHERE ${same}`)
  const inStaged = staged.prepare(`SELECT rowid AS _place, * FROM ${name} WHERE ${same}`)
  const known = columnsOf(staged, name, table)
  let put: ReturnType<Database['prepare']> | undefined
  for (const row of rows) {
    // A damaged file of an earlier release lacks the later columns.
    const columns = known.filter((column) => column in row)
    put ??= staged.prepare(
      `INSERT OR REPLACE INTO ${name} (rowid, ${columns}) VALUES (?, ${columns.map(() => '?')})`,
    )
    const identity = table.identity.map((column) => row[column] ?? null)
    // A message needs its letter, wherever that is.
    if (name !== 'letters' && inPresent.get(...identity)) continue
    const earlier = inStaged.get(...identity)
    if (earlier && !table.supersedes(row, earlier)) continue
    try {
      for (const column of table.json ?? []) JSON.parse(String(row[column]))
      put.run(earlier?._place ?? null, ...columns.map((column) => row[column] ?? null))
    } catch (error) {
      // Any other error is of a row that a bad page has garbled.
      if (isDiskFull(error)) throw error
    }
  }
}

/** Whatever was open in an old record may have been settled since. Gives how many messages were. */
function disarm(staged: Database, { removed, allowRules, doubts, now }: Order): number {
  const run = (sql: string, ...values: (string | number)[]): number =>
    Number(staged.prepare(sql).run(...values).changes)
  const gone = JSON.stringify(removed)
  const GONE = 'IN (SELECT value FROM json_each(?))'

  run("DELETE FROM rules WHERE rule ->> 'effect' IS NOT 'deny'")
  run(
    "INSERT OR REPLACE INTO rules (id, rule) SELECT value ->> 'id', value FROM json_each(?)",
    JSON.stringify(allowRules),
  )
  run(`DELETE FROM rules WHERE rule ->> '$.scope.peer' ${GONE}`, gone)
  for (const name of ['peers', 'rules', 'guests']) run(`DELETE FROM ${name} WHERE id ${GONE}`, gone)
  run(`UPDATE peers SET record = json_set(record,
         '$.status', json('{"state": "stopped"}'), '$.launch', null, '$.vitals', json('{}'))`)
  // The credential may have been replaced since. No token has this digest.
  run("UPDATE guests SET credential = ''")

  run(
    `UPDATE approvals SET outcome = ?, ending = 'withdrawn', account = 'withdrawn', settled_at = ?
     WHERE outcome IS NULL OR settled_at IS NULL`,
    JSON.stringify({ type: 'withdrawn', at: now }),
    now,
  )
  // No old row may stand for, or answer, a request that is open now.
  run("UPDATE approvals SET key = 'restored ' || id")

  run(`DELETE FROM prompt_drafts AS draft WHERE EXISTS
         (SELECT 1 FROM prompt_versions WHERE path = draft.path AND text = draft.text)`)

  run('DELETE FROM messages WHERE batch NOT IN (SELECT batch FROM letters)')
  run(
    `UPDATE messages SET doubt = coalesce(doubt, (SELECT value FROM json_each(?) WHERE key = recipient))
     WHERE status != 'delivered' AND control IS NULL`,
    JSON.stringify(doubts),
  )
  // Mail to the owner sets nothing off, and stays unread.
  return run(
    `UPDATE messages SET status = 'failed', reason = ?, lease_token = NULL, lease_until = NULL
     WHERE status NOT IN ('delivered', 'failed') AND recipient != 'owner'`,
    UNDELIVERED,
  )
}

/**
 * The second half, while no engine has the database open: puts all of it after what is staged, so
 * that `staging` can take its place. To do so twice changes nothing.
 */
export function merge(present: string, staging: string): void {
  const staged = openDatabase(staging)
  try {
    staged.prepare('ATTACH ? AS present').run(present)
    staged.exec('PRAGMA recursive_triggers = ON; BEGIN')
    settleClashes(staged)
    for (const name of [...Object.keys(RESTORED), ...PRESENT_ONLY]) {
      const table = RESTORED[name]
      const columns = columnsOf(staged, name, table)
      const same =
        table && `WHERE (${table.identity}) IN (SELECT ${table.identity} FROM present.${name})`
      staged.exec(`DELETE FROM main.${name} ${same ?? ''};
        INSERT OR REPLACE INTO main.${name} (${columns})
        SELECT ${columns} FROM present.${name} ORDER BY rowid`)
    }
    for (const [name, sql] of Object.entries(DERIVED))
      staged.exec(`DELETE FROM main.${name}; ${sql}`)
    staged.exec('COMMIT')
  } finally {
    staged.close()
  }
  check(staging)
  flushFile(staging)
}

/** Where something old has the name or the key of something else that is there now, the old yields. */
function settleClashes(staged: Database): void {
  const NAME = "record ->> '$.config.name'"
  const SAYS = "rule ->> 'effect', rule -> 'match', rule -> 'scope'"
  const taken = `SELECT ${NAME} FROM present.peers UNION SELECT name FROM present.guests`
  staged.exec(`
    UPDATE main.peers
      SET record = json_set(record, '$.config.name', substr(${NAME}, 1, 27) || '-' || substr(id, -4))
      WHERE ${NAME} IN (${taken});
    DELETE FROM main.guests WHERE name IN (${taken});
    DELETE FROM main.rules WHERE (${SAYS}) IN (SELECT ${SAYS} FROM present.rules);
    UPDATE main.letters SET key = NULL WHERE (sender, key) IN (SELECT sender, key FROM present.letters);
    DELETE FROM main.prompt_drafts WHERE (path, text) IN (SELECT path, text FROM present.prompt_versions)`)
}
