import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { Fleet } from '../fleet/fleet'
import { followRepositories } from '../fleet/repositories'
import { SettingsFile } from '../settings/settings-file'
import { openDatabase } from '../store/database'

vi.mock('node:fs', async (original) => ({
  ...(await original()),
  watch() {
    throw new Error('ENOSPC: System limit for number of file watchers reached')
  },
}))

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'muster-watch-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  return dir
}

/** Writes before each look, since polling misses a change from before its own first one. */
function afterWriting(path, text, look) {
  const probe = () => {
    writeFileSync(path, text)
    return look()
  }
  return expect.poll(probe, { interval: 500, timeout: 10_000 })
}

test('with no watch left, the settings load and an edit applies', async () => {
  const path = join(scratch(), 'settings.json')
  const file = new SettingsFile(path, () => {})
  onTestFinished(() => file.close())
  await afterWriting(path, '{ "fontSize": 18 }', () => file.current.fontSize).toBe(18)
})

test("with no watch left, a repository's peer can be added and its branch is followed", async () => {
  const cwd = scratch()
  const head = join(cwd, '.git', 'HEAD')
  mkdirSync(join(cwd, '.git'))
  writeFileSync(head, 'ref: refs/heads/main\n')
  const fleet = new Fleet(openDatabase(':memory:'), () => {})
  onTestFinished(followRepositories(fleet))
  const config = { ...DEFAULT_CONFIG, name: 'api', runtime: 'command', cwd }
  const peer = fleet.add({ config, env: {}, conversation: null })
  const branch = () => fleet.view(peer).repository.branch
  expect(branch()).toBe('main')
  await afterWriting(head, 'ref: refs/heads/fix\n', branch).toBe('fix')
})
