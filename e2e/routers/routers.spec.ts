import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addClaude, addRouter, expectRefusal, started } from '../cli/fleet'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { bash } from '../model'

test('a router has no prompt or controls, is always on, and comes back', async ({ sandbox }) => {
  const engine = await sandbox.serve()
  expect(await sandbox.json(['ls'])).toEqual([])
  // A prompt file that keeps every agent from starting.
  mkdirSync(join(sandbox.home, '.iapeer'))
  writeFileSync(join(sandbox.home, '.iapeer', 'IAPEER.md'), Buffer.from([0xff, 0x00, 0xfe]))
  const notifier = await addRouter(sandbox, 'notifier')
  const { pid, ...row } = await notifier.row()
  expect(row).toMatchObject({ state: 'live', presence: 'always-on', nature: 'absent', powers: [] })
  expect((await notifier.run('prompt')).stdout).toBe('')
  for (const control of ['interrupt', 'compact', 'clear'])
    expectRefusal(await notifier.run(control), /a router has no turns/)
  expectRefusal(await notifier.run('set', '--presence', 'on-demand'), /always on/)
  expectRefusal(
    await sandbox.muster(['add', 'other', '--runtime', 'notifier']),
    /runs the schedules already/,
  )

  await notifier.keys('C-c')
  await expect.poll(async () => ![null, pid].includes((await notifier.row()).pid)).toBe(true)
  await notifier.becomes({ state: 'live' })
  // A router is live before it has reached the engine.
  await notifier.shows('No schedules to run')
  const before = (await notifier.row()).pid
  await engine.kill()
  await sandbox.serve()
  await notifier.shows('The engine is back')
  expectRefusal(await sandbox.muster(['send', 'notifier'], { input: 'Hi' }), /takes no reply/)
  await notifier.becomes({ pid: before, detail: 'No schedules to run' })

  await notifier.do('stop')
  const added = await sandbox.muster(['schedule', 'add', 'owner', '--in', '1h'], { input: 'Hi' })
  expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining('muster start notifier') })
})

test("a program in a built-in router's place inherits neither its powers nor its nature", async ({
  sandbox,
}) => {
  await sandbox.serve()
  const voice = await addRouter(sandbox, 'voicetalk', ['--option', 'speak=true'])
  expectRefusal(await voice.run('set', '--binary', 'true'), /Give its nature/)
  expect(await voice.row()).toMatchObject({ powers: ['view'], nature: 'natural' })
  await voice.do('set', '--binary', 'true', '--nature', 'absent')
  expect(await voice.row()).toMatchObject({ powers: [], nature: 'absent' })
  await voice.do('set', '--may', 'view')
  await voice.do('set', '--binary', 'false')
  expect(await voice.row()).toMatchObject({ powers: ['view'], nature: 'absent' })
})

test(
  "the owner's own router is started with `run`, and has only what it is granted",
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const ada = await started(addClaude(sandbox, 'ada'))
    const own = join(sandbox.home, 'my router')
    const script = `#!/bin/sh
echo "$# $1 $MUSTER_PEER_OPTIONS" > "$MUSTER_PEER_STATE/started"; ln -sf "$MUSTER_PEER_STATE/started" .
while read -r line; do eval "node '${sandbox.cli}' $line"; echo "status $?"; done`
    writeFileSync(own, script, { mode: 0o755 })
    const add = (...flags) =>
      sandbox.muster(['add', 'telegram', '--runtime', 'telegram', '--binary', own, ...flags])
    expectRefusal(await add(), /not known whether telegram carries a person or a service/)
    expectRefusal(await add('--nature', 'artificial'), /never a model/)
    const router = await addRouter(sandbox, 'telegram', [
      '--binary',
      own,
      '--nature',
      'absent',
      '--option',
      'room=ops',
    ])
    await expect(() =>
      expect(readFileSync(join(sandbox.home, 'started'), 'utf8')).toBe('1 run {"room":"ops"}\n'),
    ).toPass()
    const runs = (line) => router.keys(line, 'Enter')

    writeFileSync(join(sandbox.home, 'body'), bash('touch made.txt'))
    await runs('send ada --body-file body')
    const { id } = await ada.request()
    expect(sandbox.model.userTexts.join()).toContain(
      'from="telegram" runtime="telegram" intelligence="absent"',
    )
    await runs(`allow ${id}`)
    await router.shows('This router may not approve')

    await router.do('set', '--may', 'approve')
    await runs('stop ada')
    await router.shows('Only the owner may do that (peer.stop)')
    await runs(`allow ${id}`)
    await expect.poll(() => existsSync(ada.file('made.txt'))).toBe(true)
    expect(await sandbox.json(['audit'])).toMatchObject([
      { by: { type: 'router', router: 'telegram', device: null } },
    ])

    await router.send('for the room')
    await runs('mailbox claim')
    await router.shows('for the room')
  },
)
