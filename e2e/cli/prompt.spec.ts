import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { hold } from '../model'
import { put } from '../world/repository'
import { addClaude, addCommand, addPeer, expectRefusal, started } from './fleet'

const SHOW_PROMPT = 'cp "$MUSTER_PROMPT_FILE" "$HOME/got"; echo copied; exec sleep 600'

test('a program gets the printed bytes, drifts with any outside edit, and reloads', async ({
  sandbox,
}) => {
  const global = join(sandbox.root, 'team')
  await sandbox.serve({ env: { IAPEER_ROOT: global } })
  const cwd = sandbox.repo('shop')
  const ada = await started(
    addPeer(sandbox, 'ada', cwd, ['--runtime', 'command', '--', 'sh', '-c', SHOW_PROMPT]),
  )
  const printed = async (...flags) => (await ada.run('prompt', ...flags)).stdout
  const got = () => readFileSync(join(sandbox.home, 'got'), 'utf8')
  const drifts = (drifted) => ada.becomes({ prompt: { drifted } })
  await ada.shows('copied')
  expect(got()).toBe(await printed())
  expect(got()).toMatch(/^---\npersonality: "ada"\n/)

  await addCommand(sandbox, 'bo', 'true')
  expect(await printed()).toContain('- bo\n')
  expect(await sandbox.json(['reload', '--all'])).toEqual({ names: [] })
  // Each in folders that do not exist yet, the first of them twice.
  const own = join(sandbox.musterHome, 'prompts', ada.id)
  for (const dir of [global, global, join(cwd, '.iapeer'), own]) {
    put(join(dir, 'fragments', 'memory.md'), 'New.')
    await drifts(true)
    rmSync(dir, { recursive: true })
    await drifts(false)
  }

  const linked = join(sandbox.root, 'dotfiles', 'rules')
  put(linked, '')
  mkdirSync(global)
  symlinkSync(linked, join(global, 'IAPEER.md'))
  await printed()
  put(linked, '\ufeffBe\u200bbrief.\r\n')
  await drifts(true)
  expect(await printed('--diff')).toContain('\n+Be\u200bbrief.\n')
  expect(await printed('--launched')).toBe(got())
  expect(await sandbox.json(['reload', '--all'])).toEqual({ names: ['ada'] })
  await expect.poll(got).toBe(await printed())
  await drifts(false)
})

test('a bad file is named, stops a start, and never costs a running peer', async ({ sandbox }) => {
  await sandbox.serve()
  const cwd = sandbox.repo('shop')
  const ada = await started(
    addPeer(sandbox, 'ada', cwd, ['--runtime', 'command', '--', 'sleep', '600']),
  )
  const { pid } = await ada.row()
  const bad = join(cwd, '.iapeer', 'notes.md')
  put(bad, Buffer.from('déjà vu', 'latin1'))
  await ada.becomes({ prompt: { problem: expect.stringContaining(bad) } })
  for (const verb of ['prompt', 'reload', 'restart'])
    expectRefusal(await ada.run(verb), /notes\.md is not UTF-8/)
  expect(await ada.row()).toMatchObject({ state: 'live', pid })
  await ada.do('stop')
  expectRefusal(await ada.run('start'), /notes\.md is not UTF-8/)

  rmSync(bad)
  put(join(sandbox.home, 'private'), 'Mine.')
  symlinkSync(join(sandbox.home, 'private'), bad)
  expectRefusal(await ada.run('start'), /links out of the folder/)
  expect((await ada.do('prompt', '--accept-link', bad)).sections.at(-1)).toMatchObject({
    layer: 'domains',
    scope: 'folder',
    path: bad,
    text: expect.stringMatching(/\nMine\.$/),
  })
  await ada.do('start')
})

test('a reload waits for the turn to end, also across a restart of the engine', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const { pid, sessionId } = await ada.row()
  await ada.tell(hold('at last'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  await sandbox.json(['library', 'apply', 'reviewer', '--global'])
  await ada.do('reload')
  await engine.stop()
  await sandbox.serve()
  await ada.becomes({ pid, prompt: { drifted: true, reloadWaitsFor: 'its turn to end' } })
  sandbox.model.release()
  await ada.becomes({
    activity: 'idle',
    sessionId,
    prompt: { drifted: false, reloadWaitsFor: null },
  })
  expect((await ada.row()).pid).not.toBe(pid)
  await ada.shows('at last')
})

test('the library lists, shows and applies, and replaces nothing unasked', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await addCommand(sandbox, 'ada', 'true')
  const bo = await addCommand(sandbox, 'bo', 'true')
  const library = (...args) => sandbox.muster(['library', ...args])
  const applied = (...args) => sandbox.json(['library', 'apply', ...args])
  const names = (await sandbox.json(['library', 'ls'])).map(({ name }) => name)
  expect(names).toEqual(['coordinator.md', 'reviewer.md', 'test-first.md'])
  const { stdout: reviewer } = await library('show', 'reviewer')
  expect(reviewer).toMatch(/^# Reviewer\n/)

  expect(await applied('reviewer', '--global', '--dry-run')).toMatchObject({
    peers: ['ada', 'bo'],
    applied: false,
  })
  expect(await applied('reviewer', '--peer', 'ada', '--as', 'IAPEER')).toMatchObject({
    peers: ['ada'],
  })
  expect((await ada.do('prompt')).text).toContain(reviewer)
  expect((await bo.do('prompt')).text).not.toContain('Reviewer')
  const over = ['test-first', '--peer', 'ada', '--as', 'IAPEER.md']
  expectRefusal(await library('apply', ...over), /holds another text/)
  expect((await applied(...over, '--replace')).diff).toContain('-# Reviewer\n+# Test first')
  expectRefusal(
    await library('apply', 'reviewer', '--global', '--as', '../out'),
    /not a .md file of/,
  )
  expectRefusal(await library('show', 'nothing'), /has no nothing/)
  expect((await library('apply', 'reviewer')).code).toBe(2)

  await callEngine(sandbox, 'peer.duplicate', { peer: ada.id })
  await applied('reviewer', '--peer', 'ada', '--as', 'IAPEER', '--replace')
  expect((await sandbox.json(['prompt', 'ada-2'])).text).toContain('# Test first')
})

test('a folder that cannot be read is one error', async ({ sandbox }) => {
  const user = sandbox.unprivileged()
  await user.serve()
  const ada = await addCommand(user, 'ada', 'true')
  const { path } = await user.json(['library', 'apply', 'reviewer', '--peer', 'ada'])
  chmodSync(dirname(path), 0)
  const refused = await ada.run('prompt')
  chmodSync(dirname(path), 0o700)
  expectRefusal(refused, /^muster: Cannot read \S+: permission is denied\.\n$/)
})
