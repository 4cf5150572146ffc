import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ApprovalStore } from '../approvals/store'
import { Fleet } from '../fleet/fleet'
import { Home } from '../home'
import { MailStore } from '../mail/store'
import { openDatabase } from './database'
import { inspect } from './inspect'
import { MIGRATIONS } from './migrations'
import { noteDamage } from './recovery/rebuild'
import { Store } from './store'
import { JOBS } from './thread/jobs'
import { legibleRows, withCopy } from './thread/salvage'
import { DERIVED, PRESENT_ONLY, RESTORED } from './thread/tables'

const PAGE = 4096
const FRAME = PAGE + 24
const [ADA, BOB, RULE] = ['p_36ffafd6e675', 'p_4b65690062fc', 'r_cd9dd3b493c3']
const SAMPLE = readFileSync(join(import.meta.dirname, 'fixtures/version-1.sql'), 'utf8')

const run = async (job, ...args) => JOBS[job](...args)
const rows = (database, sql) => database.prepare(sql).all()

/** A home as the first release left it: a database, and no roster. */
function releasedHome() {
  const home = new Home(mkdtempSync(join(tmpdir(), 'muster-store-')))
  onTestFinished(() => rmSync(home.root, { recursive: true }))
  home.prepare()
  writeFileSync(home.runFile('owner.token'), '')
  const database = new DatabaseSync(home.database)
  database.exec(`PRAGMA synchronous = OFF; ${SAMPLE}`)
  database.close()
  return home
}

/** Leaves the files as a killed engine would, after these changes. */
function crashAfter(path, statements) {
  const database = openDatabase(path)
  database.exec('PRAGMA synchronous = OFF')
  for (const sql of statements) database.exec(sql)
  const files = ['', '-wal', '-shm'].map((suffix) => [path + suffix, readFileSync(path + suffix)])
  database.close()
  for (const [file, bytes] of files) writeFileSync(file, bytes)
}

function garble(path, position, length = 1) {
  const bytes = readFileSync(path)
  for (let at = position; at < position + length; at++) bytes[at] ^= 0xa5
  writeFileSync(path, bytes)
}

const drafts = (count) =>
  Array.from({ length: count }, (_, at) => `INSERT INTO prompt_drafts VALUES ('/${at}', NULL, '')`)

async function restore(store, database, { removed = [], allowRules = [] } = {}) {
  const sources = store.offer.current.incidents.flatMap(({ backup, setAside }) => [
    ...(backup ? [store.backups.pathOf(backup.name)] : []),
    ...(setAside ? [setAside] : []),
  ])
  const { staged: staging, scratch } = store.places
  const present = store.home.database
  const order = { sources, present, staging, scratch, removed, allowRules, doubts: {}, now: 1 }
  const restored = await run('stage', order)
  await store.close(database)
  // Another engine finishes it.
  const next = new Store(store.home, run)
  return { restored, database: await next.open(), store: next }
}

const HARMS = {
  'file is not a database': (path) => garble(path, 0),
  'it is cut short': (path) => {
    openDatabase(path).close()
    truncateSync(path, statSync(path).size - 100)
  },
  'only its log is left': (path) => truncateSync(path, 0),
  'its log has a bad header': (path) => garble(`${path}-wal`, 17),
  'changes in its log cannot be read': (path) => garble(`${path}-wal`, 32 + FRAME + 100),
  'its log is missing': (path) => rmSync(`${path}-wal`),
}

test.each(Object.entries(HARMS))('set aside whole and named: %s', async (cause, harm) => {
  const home = releasedHome()
  crashAfter(home.database, drafts(4))
  harm(home.database)
  const suffixes = ['', '-wal', '-shm'].filter((suffix) => existsSync(home.database + suffix))
  const before = suffixes.map((suffix) => readFileSync(home.database + suffix))

  const store = new Store(home, run)
  const database = await store.open()
  const [incident] = store.offer.current.incidents
  expect(incident.cause).toContain(cause)
  expect(store.news.join()).toContain(incident.setAside)
  const after = suffixes.map((suffix) => readFileSync(incident.setAside + suffix))
  expect(Buffer.concat(after).equals(Buffer.concat(before))).toBe(true)
  expect(rows(database, 'SELECT * FROM messages')).toEqual([])
  database.close()
})

test('a log that a crash has cut anywhere is no damage, and tells the version that SQLite finds', () => {
  const home = releasedHome()
  crashAfter(home.database, [...drafts(2), 'PRAGMA user_version = 77', ...drafts(3).slice(2)])
  const [main, log] = ['', '-wal'].map((suffix) => readFileSync(home.database + suffix))
  const path = join(home.root, 'cut.db')
  fc.assert(
    fc.property(fc.integer({ min: 1, max: log.length }), (length) => {
      writeFileSync(path, main)
      writeFileSync(`${path}-wal`, log.subarray(0, length))
      const found = inspect(path)
      const database = new DatabaseSync(path)
      database.exec('PRAGMA synchronous = OFF')
      const [{ user_version: version }] = rows(database, 'PRAGMA user_version')
      database.close()
      expect(found).toEqual({ version, damage: null, short: false })
    }),
    { seed: 1, numRuns: 25 },
  )
})

test('a newer database is refused before anything is made of its damage', async () => {
  const home = releasedHome()
  crashAfter(home.database, [`PRAGMA user_version = ${MIGRATIONS.length + 1}`, ...drafts(3)])
  garble(`${home.database}-wal`, statSync(`${home.database}-wal`).size - 4 * FRAME)
  const names = readdirSync(home.root)
  await expect(new Store(home, run).open()).rejects.toThrow(/newer Muster/)
  expect(readdirSync(home.root)).toEqual(names)
})

test('a backup comes before a migration', async () => {
  const home = releasedHome()
  MIGRATIONS.push('CREATE TABLE later (x)')
  onTestFinished(() => void MIGRATIONS.pop())
  const store = new Store(home, run)
  const database = await store.open()
  expect(rows(database, 'SELECT * FROM later')).toEqual([])
  database.close()
  const [backup] = await store.backups.list()
  expect(backup).toMatchObject({ reason: 'upgrade', contents: { peers: 2, messages: 5 } })
  const path = store.backups.pathOf(backup.name)
  expect(inspect(path).version).toBe(1)
  expect(statSync(path).mode & 0o777).toBe(0o600)
})

test('a damaged database makes no backup, and a damaged backup is not offered', async () => {
  const home = releasedHome()
  const store = new Store(home, run)
  const [good, bad] = [await store.backUp('manual'), await store.backUp('manual')]
  garble(store.backups.pathOf(bad.name), 3 * PAGE, 200)
  garble(home.database, 3 * PAGE, 200)
  const failure = await store.backUp('manual').catch((error) => error)
  expect(readdirSync(store.places.backups).sort()).toEqual([good.name, bad.name])

  expect(store.report(failure)).toBe(true)
  ;(await store.open()).close()
  expect(store.offer.current.incidents).toMatchObject([{ backup: good }])
})

test('a restore adds the old before the new, and none of it acts by itself', async () => {
  const home = releasedHome()
  const store = new Store(home, run)
  await store.backUp('manual')
  rmSync(home.database)
  const fresh = await store.open()
  expect(store.offer.current.allowRules).toMatchObject([{ id: RULE }])
  const { config } = JSON.parse(/VALUES\('p_36ffafd6e675','(.*)'\);/.exec(SAMPLE)[1])
  const namesake = new Fleet(fresh, vi.fn()).add({ config, env: {}, conversation: null })
  const copies = [{ id: 'm_new', recipient: { id: namesake, name: 'ada' } }]
  const draft = { sender: { id: 'owner', name: 'owner' }, body: 'New.', key: 'k', copies }
  new MailStore(fresh).add(draft)

  const { restored, database, store: next } = await restore(store, fresh, { removed: [BOB] })
  expect(restored).toEqual({ peers: 1, rules: 0, messages: 5, requests: 3, undelivered: 3 })
  expect(next.offer.current).toBeNull()
  const fleet = new Fleet(database, expect.unreachable)
  expect(
    fleet
      .all()
      .map(({ id }) => id)
      .sort(),
  ).toEqual([ADA, namesake].sort())
  expect(fleet.get(ADA)).toMatchObject({
    config: { name: 'ada-e675' },
    status: { state: 'stopped' },
    launch: null,
  })
  const mail = new MailStore(database)
  expect(
    rows(database, 'SELECT status FROM messages ORDER BY position').flatMap(Object.values),
  ).toEqual(['delivered', 'delivered', 'failed', 'failed', 'failed', 'queued'])
  expect(mail.sentWith('owner', 'k')).toMatchObject([{ id: 'm_new' }])
  expect(mail.withBody(mail.entry('m_92a0d5feaf85')).body).toBe('Review the plan.')
  expect(rows(database, 'SELECT sum(sent) AS sent FROM routes')).toEqual([{ sent: 6 }])
  const approvals = new ApprovalStore(database, null)
  expect(approvals.pending()).toEqual([])
  expect(approvals.byId('a_4a9ba9881dcb').outcome.type).toBe('withdrawn')
  expect(approvals.byKey('l_005ac222bf20', '26275.1798198144')).toBeUndefined()
  expect(rows(database, 'SELECT * FROM rules')).toEqual([])
  expect(rows(database, 'SELECT DISTINCT credential FROM guests')).toEqual([{ credential: '' }])
  database.close()
})

test('what the damaged file still shows outranks the backup, and gives a released home its peers', async () => {
  const home = releasedHome()
  const store = new Store(home, run)
  await store.backUp('manual')
  const before = openDatabase(home.database)
  before.exec("UPDATE messages SET status = 'delivered' WHERE position = 3")
  const [{ rootpage }] = rows(before, "SELECT rootpage FROM sqlite_schema WHERE name = 'approvals'")
  before.close()
  garble(home.database, (rootpage - 1) * PAGE, PAGE)
  // An engine notes the damage, and dies.
  noteDamage(store, 'a bad page')

  const next = new Store(home, run)
  const fresh = await next.open()
  expect(new Fleet(fresh, expect.unreachable).view(ADA)).toMatchObject({ envNames: ['REGION'] })
  const { restored, database } = await restore(next, fresh)
  expect(restored).toMatchObject({ peers: 0, messages: 5, undelivered: 2, requests: 3 })
  expect(rows(database, 'SELECT count(*) AS events FROM activity')).toEqual([{ events: 13 }])
  database.close()
})

test('a merge that a crash makes run twice doubles nothing', async () => {
  const home = releasedHome()
  const staged = join(home.root, 'staged.db')
  openDatabase(home.database).close()
  copyFileSync(home.database, staged)
  await run('merge', home.database, staged)
  const [once, twice] = [home.database, staged].map((path) => {
    const database = openDatabase(path)
    const counts = Object.keys(RESTORED).map(
      (name) => rows(database, `SELECT 1 FROM ${name}`).length,
    )
    database.close()
    return counts
  })
  expect(twice).toEqual(once)
})

test('a bad page, or the end of the file, costs only the rows on it', () => {
  const home = releasedHome()
  const database = openDatabase(home.database)
  const first = statSync(home.database).size / PAGE
  database.exec(`DELETE FROM prompt_versions;
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
    INSERT INTO prompt_versions SELECT i, '', '', 0, hex(zeroblob(200)) FROM n`)
  database.close()
  garble(home.database, (first + 20) * PAGE, 16)
  truncateSync(home.database, statSync(home.database).size - 2 * PAGE)
  const ids = withCopy(home.database, join(home.root, 'scratch'), (copy) =>
    [...legibleRows(copy, 'prompt_versions')].map(({ id }) => id),
  )
  expect(ids.length).toBeLessThan(1000)
  expect(ids.length).toBeGreaterThanOrEqual(1000 - 3 * 10)
})

test('a restore knows what to do with every table', () => {
  const database = openDatabase(':memory:')
  const tables = rows(
    database,
    "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual')",
  )
  expect(
    tables
      .map(({ name }) => name)
      .filter((name) => !name.startsWith('sqlite_'))
      .sort(),
  ).toEqual([...Object.keys(RESTORED), ...PRESENT_ONLY, ...Object.keys(DERIVED)].sort())
})

test('a new home is no loss', async () => {
  const home = new Home(join(releasedHome().root, 'new'))
  mkdirSync(home.root)
  const store = new Store(home, run)
  ;(await store.open()).close()
  expect(store.news).toEqual([])
})
