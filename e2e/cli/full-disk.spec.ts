import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { SmallDisk, whyNoSmallDisk } from '../chaos/faults/small-disk'
import { playAsciicast } from '../harness/asciicast'
import { test as base, expect } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { bash, hold, say, sequence, together } from '../model'
import { addClaude, addCommand, expectRefusal, started } from './fleet'

const FULL = /disk .*is full/

const test = base.extend({
  disk: async ({ sandbox }, use) => {
    const why = whyNoSmallDisk()
    if (why) console.error(`\nWARNING: A FULL DISK IS NOT TESTED HERE, because ${why}.\n`)
    base.skip(why !== null, why ?? '')
    await use(await SmallDisk.mount(sandbox, 32))
  },
})

function serve(sandbox, { prefix: [program, ...prefix] }) {
  return sandbox.spawn(program, [...prefix, process.execPath, sandbox.cli, 'serve'])
}

async function served(sandbox, disk) {
  const engine = serve(sandbox, disk)
  await expect.poll(() => engine.output.stdout).toContain('Muster serves')
  return engine
}

const isFull = async (sandbox) => (await sandbox.json(['backup'])).diskFull

test('on a full disk agents work on, nothing is approved or falsely acknowledged, and all catches up', async ({
  sandbox,
  disk,
}) => {
  const engine = await served(sandbox, disk)
  const box = await started(addCommand(sandbox, 'box', 'exec cat'))
  const keeper = await started(
    addCommand(sandbox, 'keeper', 'exec cat', ['--presence', 'always-on']),
  )
  const api = await started(addClaude(sandbox, 'api'))
  await sandbox.json(['rule', 'add', '--fleet', '--allow-command', 'touch by-rule'])
  const [pids, settings] = [await sandbox.json(['ls']), join(sandbox.musterHome, 'settings.json')]
  // Longer than the room that is left, so that a write of it fails halfway.
  const long = `// ${'x'.repeat(20_000)}\n{}\n`
  writeFileSync(settings, long)
  const [text] = (await callEngine(sandbox, 'library.list', {})).files
  await api.tell(sequence(together(hold('Wait.'), bash('touch by-rule')), say('Done.')))
  await expect.poll(() => sandbox.model.held).toBe(1)

  disk.fill(2)
  await expect(callEngine(sandbox, 'settings.update', { fontSize: 20 })).rejects.toThrow(FULL)
  const change = { type: 'write', path: text.path, base: text.revision, text: long }
  await expect(callEngine(sandbox, 'prompt.apply', { change })).rejects.toThrow(FULL)
  expect(readFileSync(settings, 'utf8')).toBe(long)
  expect(readFileSync(text.path, 'utf8')).toBe(text.text)
  disk.fill()
  expect(await isFull(sandbox)).toBe(true)
  expectRefusal(await sandbox.muster(['send', 'box'], { input: long }), FULL)
  expectRefusal(await box.run('restart'), FULL)
  expectRefusal(await sandbox.muster(['backup', 'make']), FULL)

  sandbox.model.release()
  await api.shows(/Do you want to proceed/)
  await box.keys('x'.repeat(5000), 'C-u', 'while full', 'Enter')
  await box.shows(/while full\nwhile full/)
  process.kill((await keeper.row()).pid, 'SIGKILL')
  await keeper.becomes({ state: 'starting', detail: expect.stringMatching(FULL) })
  expect(existsSync(api.file('by-rule'))).toBe(false)

  disk.free()
  await expect.poll(() => existsSync(api.file('by-rule'))).toBe(true)
  await keeper.becomes({ state: 'live' })
  await api.becomes({ activity: 'idle', pid: pids[2].pid })
  await box.keys('with room', 'Enter')
  const replayed = async () =>
    (await playAsciicast((await sandbox.muster(['recording', 'box'])).stdout)).last
  await expect.poll(replayed).toMatch(/while full *\nwith room *\nwith room/)
  expect(await box.row()).toMatchObject({ pid: pids[0].pid })
  expect(await sandbox.json(['mail'])).toMatchObject([{ to: 'api', status: 'delivered' }])
  expect(await sandbox.json(['activity', '--kind', 'exit'])).toMatchObject([{ peer: 'keeper' }])
  expect(engine.output.stderr.trim().split('\n')).toEqual([
    expect.stringMatching(FULL),
    expect.stringContaining('has room again'),
  ])
})

test('an engine that cannot start on a full disk says so, and harms nothing', async ({
  sandbox,
  disk,
}) => {
  const first = await served(sandbox, disk)
  const box = await started(addCommand(sandbox, 'box', 'exec cat'))
  const [{ pid }, id] = [await box.row(), await box.send('Stored before.')]
  await sandbox.muster(['shutdown'])
  await first.ended

  // Each of these has room for more of a start than the one before.
  for (const blocks of [0, 1, 9]) {
    disk.fill(blocks)
    expectRefusal(await serve(sandbox, disk).ended, /disk .*is full. The engine cannot start/)
    disk.free()
  }
  await served(sandbox, disk)
  expect(await box.row()).toMatchObject({ state: 'live', pid })
  expect(await box.message(id)).toMatchObject({ status: 'queued' })
  expect(readdirSync(sandbox.musterHome).join()).not.toContain('damaged')
})
