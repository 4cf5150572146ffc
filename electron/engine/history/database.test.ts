import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { isDamage } from '../store/errors'
import { HistoryDatabase } from './database'

import { DAY, meter, rig, said, scratchFile, spent, subject } from './test-index'

test('what version 1 stored opens whole, with no transcript left', async () => {
  const { path } = scratchFile()
  copyFileSync(join(import.meta.dirname, 'fixtures/version-1.db'), path)
  const world = rig({}, HistoryDatabase.open(path))
  world.now = 1798211291894
  const bob = subject(null, { peer: 'p_4b65690062fc', name: 'bob' })
  const sessions = await world.index.sessions(bob)
  expect(sessions.map(({ runtime }) => runtime).sort()).toEqual(['claude', 'codex'])
  const { id } = sessions.find(({ runtime }) => runtime === 'codex')
  expect(await world.index.read(bob, id, 0, 2)).toMatchObject([
    { text: 'Remember marzipan.' },
    { text: 'OK.' },
  ])
  expect(world.find('marzipan', [bob.peer])).toEqual([0])
  world.now += DAY
  expect(world.index.days(3)).toMatchObject([
    { name: 'bob', input: 2400, output: 80, cost: 0.0112 },
  ])
})

test('a damaged one is set aside, and its sessions and usage are saved', async () => {
  const { dir, path } = scratchFile()
  const transcripts = { s1: [said('a', 'words'), spent('r1', 10)], s2: [] }
  const before = rig(transcripts, HistoryDatabase.open(path))
  await before.index.meter(subject('s1'), meter('k', 0.5))
  await before.index.follow(subject('s2'))
  before.database.close()

  const raw = new DatabaseSync(path)
  const { rootpage } = raw.prepare("SELECT * FROM sqlite_schema WHERE name = 'entries'").get()
  raw.close()
  writeFileSync(path, readFileSync(path).fill(0xff, (rootpage - 1) * 4096, rootpage * 4096))
  const damaged = rig(transcripts, HistoryDatabase.open(path))
  const damage = await damaged.texts('s1').catch((error) => error)
  expect(isDamage(damage)).toBe(true)
  damaged.database.close()

  const notices = []
  const after = rig(
    transcripts,
    HistoryDatabase.replace(path, damage, (text) => notices.push(text)),
  )
  const aside = readdirSync(dir).find((name) => /damaged-.*Z$/.test(name))
  expect(notices).toEqual([expect.stringMatching(new RegExp(`${aside}\\.$`))])
  expect(await after.index.sessions(subject('s2'))).toHaveLength(2)
  expect(await after.texts('s1')).toEqual(['words'])
  expect(after.index.days(1)).toMatchObject([{ name: 'api', input: 10, cost: 0.5 }])
  after.database.close()
})

test('one from a newer Muster is refused untouched', () => {
  const { path } = scratchFile()
  const newer = new DatabaseSync(path)
  newer.exec('PRAGMA user_version = 999')
  newer.close()
  const bytes = readFileSync(path)
  expect(() => HistoryDatabase.open(path)).toThrow('written by a newer Muster')
  expect(readFileSync(path)).toEqual(bytes)
})
