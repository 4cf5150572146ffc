import { readFileSync, writeFileSync } from 'node:fs'
import { addClaude, addCommand, addRouter, expectRefusal, isAlive, started } from '../cli/fleet'
import { toolsOf } from '../cli/protocol'
import { addAgent, RUNTIMES } from '../conformance/runtimes'
import { CLOCK_UNAVAILABLE, MovableClock } from '../harness/clock'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { mailTool } from '../model'

const schedule = (sandbox, input, ...args) => sandbox.json(['schedule', 'add', ...args], { input })
const bodiesOf = async (sandbox, name) =>
  (await sandbox.json(['mailbox', 'peek', name])).map(({ body }) => body)

test('a schedule wakes a sleeping peer', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await addClaude(sandbox, 'ada')
  expectRefusal(
    await sandbox.muster(['schedule', 'add', 'ada', '--in', '1s'], { input: 'Hi' }),
    /No notifier/,
  )
  await addRouter(sandbox, 'notifier')
  expect(await ada.row()).toMatchObject({ state: 'asleep' })
  await schedule(sandbox, 'Check the nightly build.', 'ada', '--in', '2s', '--topic', 'nightly')
  await expect
    .poll(() => sandbox.model.userTexts.join())
    .toMatch(
      /from="notifier" runtime="notifier" intelligence="absent".*\nDo not reply.*\n<msg>Check the nightly build\./,
    )
  expect(await sandbox.json(['schedule'])).toMatchObject([{ done: true, runs: 1, nextAt: null }])
})

test('a peer schedules only for itself, and only the owner has a command watched', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  await addRouter(sandbox, 'notifier')
  const bob = await started(addCommand(sandbox, 'bob', 'echo $MUSTER_PEER_TOKEN > token; exec cat'))
  const asBob = toolsOf(bob)
  const env = { MUSTER_PEER_TOKEN: readFileSync(bob.file('token'), 'utf8').trim() }
  const attempt = (...args) => sandbox.muster(['schedule', ...args], { env, input: 'Hi' })
  expectRefusal(await attempt('add', 'owner', '--in', '1h'), /only to itself/)
  expectRefusal(await attempt('add', 'bob', '--watch', 'id'), /Only the owner/)
  const own = await asBob('schedule_message', {
    message: 'Stand-up',
    cron: '30 9 * * 1-5',
    zone: 'Asia/Tokyo',
  })
  expect(own.next).toMatch(/T00:30:00/)

  writeFileSync(bob.file('log'), '')
  const command = 'echo $$ > pid; echo "token: [$MUSTER_PEER_TOKEN]"; exec tail -f log'
  const watch = await schedule(sandbox, '', 'bob', '--watch', command)
  expect(await asBob('list_schedules')).toMatchObject([{ id: own.id }])
  expectRefusal(await attempt('rm', watch.id), /no schedule/)
  expect(await asBob('cancel_schedule', { id: own.id })).toEqual({ cancelled: own.id })

  await expect.poll(() => bodiesOf(sandbox, 'bob')).toEqual(['token: []'])
  await engine.kill()
  writeFileSync(bob.file('log'), '\x1b[31mERROR\x1b[0m $(one)\r\n\r\ntwo\n')
  await sandbox.serve()
  await expect.poll(() => bodiesOf(sandbox, 'bob')).toEqual(['token: []', 'ERROR $(one)', 'two'])
  const pid = Number(readFileSync(bob.file('pid'), 'utf8'))
  await sandbox.json(['schedule', 'pause', watch.id])
  await expect.poll(() => isAlive(pid)).toBe(false)

  await schedule(sandbox, '', 'bob', '--watch', 'echo no such log >&2; exit 3')
  await schedule(sandbox, '', 'bob', '--watch', 'printf last')
  await expect
    .poll(() => sandbox.json(['schedule']))
    .toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          done: false,
          problem: 'Its command exited with status 3. no such log',
        }),
        expect.objectContaining({ done: true, runs: 1 }),
      ]),
    )
})

test('the runs that a sleeping machine misses fire once', IN_LONG_RUN, async ({ sandbox }) => {
  test.skip(CLOCK_UNAVAILABLE !== null, CLOCK_UNAVAILABLE ?? '')
  const clock = new MovableClock(sandbox)
  await sandbox.serve({ env: clock.env })
  await addRouter(sandbox, 'notifier')
  // Half a day from now, so that the test's own time never meets it.
  const hour = (new Date().getUTCHours() + 12) % 24
  await schedule(sandbox, 'Daily', 'owner', '--cron', `0 ${hour} * * *`, '--zone', 'UTC')
  await clock.sleep(5 * 86_400)
  await expect.poll(() => sandbox.json(['schedule'])).toMatchObject([{ runs: 1 }])
  expect((await sandbox.json(['schedule']))[0].nextAt).toBeGreaterThan(clock.now())
  expect(await bodiesOf(sandbox, 'owner')).toEqual(['Daily'])
})

for (const runtime of Object.keys(RUNTIMES)) {
  test(
    `${runtime} schedules a message to itself unasked, and gets it`,
    IN_LONG_RUN,
    async ({ sandbox }) => {
      await sandbox.serve()
      await addRouter(sandbox, 'notifier')
      const ada = await started(addAgent(sandbox, runtime))
      await ada.tell(mailTool('schedule_message', { message: 'Look again.', in_minutes: 0.05 }))
      await expect.poll(() => sandbox.model.userTexts.join()).toContain('<msg>Look again.</msg>')
      expect(await sandbox.json(['audit'])).toEqual([])
    },
  )
}
