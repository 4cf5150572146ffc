import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { composePrompt } from '#shared/prompt/compose'
import { DOCTRINE_FILE } from '#shared/prompt/files'
import { Fleet } from '../fleet/fleet'
import { Home } from '../home'
import { openDatabase } from '../store/database'
import { Drift, essenceDigest } from './drift'
import { Reading } from './reading'

const PATIENTLY = { timeout: 20_000, interval: 10 }

test("a change of one peer composes only its prompt, and a change of a file everyone's", async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'muster-drift-')))
  const globalDir = join(root, 'global')
  mkdirSync(globalDir)
  const fleet = new Fleet(
    openDatabase(':memory:', () => {}),
    () => {},
  )
  const peers = ['ada', 'bo', 'cy'].map((name) => {
    const config = { ...DEFAULT_CONFIG, name, runtime: 'command', cwd: root }
    return fleet.add({ config, env: {}, conversation: null })
  })
  const facts = { platform: 'p', os_version: 'v', user: 'u', hostname: 'h' }
  const host = { facts, env: {}, userHome: root, globalDir }
  const read = async () => new Reading(new Home(root), host, fleet.all())
  const looked = vi.fn()
  const drift = new Drift(fleet, read, looked)
  const composed = vi.spyOn(Reading.prototype, 'sourcesOf')
  onTestFinished(() => {
    composed.mockRestore()
    drift.close()
    rmSync(root, { recursive: true })
  })
  await vi.waitFor(() => expect(looked).toHaveBeenCalled(), PATIENTLY)
  const drifted = () => peers.map((peer) => fleet.view(peer).prompt.drifted)

  const reading = await read()
  const sources = await Promise.all(fleet.all().map((record) => reading.sourcesOf(record)))
  for (const [index, peer] of peers.entries()) {
    const prompt = essenceDigest(composePrompt(sources[index]))
    fleet.update(peer, { launch: { id: 'l_0', credential: '', fingerprint: '', prompt } })
  }
  await vi.waitFor(() => expect(looked.mock.calls.length).toBeGreaterThan(1), PATIENTLY)
  expect(drifted()).toEqual([false, false, false])

  composed.mockClear()
  fleet.update(peers[1], { config: { ...fleet.get(peers[1]).config, description: 'Reviews' } })
  await vi.waitFor(() => expect(drifted()).toEqual([false, true, false]), PATIENTLY)
  expect(composed.mock.calls.map(([{ id }]) => id)).toEqual([peers[1]])

  writeFileSync(join(globalDir, DOCTRINE_FILE), 'Be brief.')
  await vi.waitFor(() => expect(drifted()).toEqual([true, true, true]), PATIENTLY)
})
