import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { Fleet } from '../fleet/fleet'
import { openDatabase } from './database'
import { Disk } from './disk'

test('a full database refuses the owner’s changes, and takes what has happened once it can', () => {
  vi.useFakeTimers()
  const folder = mkdtempSync(join(tmpdir(), 'muster-disk-'))
  onTestFinished(() => {
    vi.useRealTimers()
    rmSync(folder, { recursive: true })
  })
  const [database, disk, heard] = [openDatabase(':memory:'), new Disk(folder), []]
  for (const event of ['full', 'room']) disk.on(event, () => heard.push(event))
  const fleet = new Fleet(database, vi.fn(), disk.eventually)
  const [kept, removed] = ['ada', 'bob'].map((name) => {
    const config = { ...DEFAULT_CONFIG, name, runtime: 'command', cwd: '/' }
    return fleet.add({ config, env: {}, conversation: null })
  })
  const stored = () => new Fleet(database, vi.fn()).all()
  const long = 'x'.repeat(50_000)

  database.exec('PRAGMA max_page_count = 1')
  expect(() => fleet.update(kept, { env: { A: long } })).toThrow(/full/)
  for (const peer of [kept, removed]) fleet.update(peer, { task: long })
  fleet.update(kept, { unread: 2 })
  fleet.remove(removed)
  vi.advanceTimersByTime(5000)
  expect(() => disk.require()).toThrow(/is full/)
  expect(fleet.get(kept)).toMatchObject({ env: {}, task: long })
  expect(stored()).toMatchObject([{ task: null }])

  database.exec('PRAGMA max_page_count = 10000')
  vi.advanceTimersByTime(1000)
  expect(stored()).toEqual([fleet.get(kept)])
  expect(heard).toEqual(['full', 'room'])
  expect(vi.getTimerCount()).toBe(0)
})
