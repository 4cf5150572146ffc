import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { addAgent, RUNTIMES } from '../conformance/runtimes'
import { remembers } from '../harness/heard'
import { IN_LONG_RUN, LONG } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { callTool, hold, say } from '../model'
import { signal } from '../world/processes'
import { addClaude, addCommand, expectRefusal, isAlive, started } from './fleet'

const change = (sandbox, settings) => callEngine(sandbox, 'settings.update', settings)

async function exchange(peer, reply) {
  await peer.tell(say(reply))
  await peer.shows(reply)
  await peer.becomes({ activity: 'idle' })
}

/** Gives its row once another process than this one is ready. */
async function backAfter(peer, pid) {
  await expect
    .poll(() => peer.row().then((row) => ({ ...row, another: row.pid !== pid })))
    .toMatchObject({ state: 'live', another: true })
  return peer.row()
}

for (const runtime of LONG ? Object.keys(RUNTIMES) : ['claude']) {
  test(`${runtime} wakes once for twenty messages, survives deaths until the third, and sleeps at /exit`, async ({
    sandbox,
  }) => {
    await sandbox.serve()
    const ada = await addAgent(sandbox, runtime, 'ada')
    const bodies = Array.from({ length: 20 }, (_, number) => `note ${number}.`)
    await Promise.all(
      bodies.map((body) => callEngine(sandbox, 'mail.send', { to: [ada.id], body })),
    )
    const heard = () => bodies.filter((body) => sandbox.model.userTexts.join().includes(body))
    await expect.poll(heard, { timeout: 120_000 }).toEqual(bodies)
    await exchange(ada, 'all twenty')
    const { sessionId, pid, lastExit } = await ada.row()
    expect(lastExit).toBeNull()
    expect(new Set(sandbox.model.turns.map((turn) => turn.sessionId)).size).toBe(1)

    await ada.keys('-l', '/exit')
    await ada.shows('/exit')
    await expect(async () => {
      if (isAlive(pid)) await ada.keys('Enter')
      await expect.poll(() => isAlive(pid), { timeout: 3000 }).toBe(false)
    }).toPass()
    await ada.becomes({ state: 'asleep', lastExit: { status: 0 } })
    await exchange(ada, 'woken')

    const woken = await ada.row()
    process.kill(woken.pid, 'SIGKILL')
    const second = await backAfter(ada, woken.pid)
    expect(second).toMatchObject({ sessionId, lastExit: { signal: 'SIGKILL' } })
    process.kill(ada.tmuxPid, 'SIGKILL')
    const third = await backAfter(ada, second.pid)
    await exchange(ada, 'last words')
    expect(remembers(sandbox, 'note 19.')).toBe(true)

    process.kill(third.pid, 'SIGKILL')
    await ada.becomes({
      state: 'failed',
      sessionId,
      detail: expect.stringMatching(/died 3 times in 5 minutes.*SIGKILL/),
    })
    expect(await ada.screen()).toContain('last words')
  })
}

test('after a reboot, those that ran come back one at a time, and always-on ones start', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  await change(sandbox, { maxStarting: 1 })
  const ada = await addAgent(sandbox, 'codex', 'ada')
  await exchange(ada, 'before the reboot')
  const before = await ada.row()
  const shell = await started(addCommand(sandbox, 'shell', 'echo x >>runs; exec cat'))
  const alwaysOn = ['--presence', 'always-on']
  const [untrusted, keeper, halted] = [
    await addClaude(sandbox, 'untrusted', alwaysOn, {}),
    await addClaude(sandbox, 'keeper', alwaysOn),
    await addClaude(sandbox, 'halted', alwaysOn),
  ]
  const [sleeper, late] = [
    await addClaude(sandbox, 'sleeper'),
    await addClaude(sandbox, 'late', alwaysOn),
  ]
  await halted.do('stop')
  await halted.send('for later')

  await engine.kill()
  const everything = sandbox.pids()
  // Frozen first, so that none sees another go.
  for (const name of ['SIGSTOP', 'SIGKILL']) for (const pid of everything) signal(pid, name)
  await expect.poll(() => sandbox.pids()).toEqual([])
  await sandbox.serve()
  expect(await late.row()).toMatchObject({
    state: 'starting',
    pid: null,
    detail: expect.stringContaining('other agents'),
  })
  expect(await late.do('stop')).toMatchObject({ state: 'stopped', sessionId: null })

  // The one at its trust dialog is ahead of it in the line.
  await keeper.becomes({ state: 'live' })
  expect(await untrusted.row()).toMatchObject({ state: 'starting', activity: 'needs-you' })
  expect(await ada.row()).toMatchObject({ state: 'live', sessionId: before.sessionId })
  await exchange(ada, 'after the reboot')
  expect(remembers(sandbox, 'before the reboot')).toBe(true)
  expect(readFileSync(shell.file('runs'), 'utf8')).toBe('x\nx\n')
  for (const [peer, state] of [
    [sleeper, 'asleep'],
    [halted, 'stopped'],
    [late, 'stopped'],
  ]) {
    expect(await peer.row()).toMatchObject({ state, sessionId: null })
  }
})

test('an always-on program is restarted, and a stop in the pause is final', async ({ sandbox }) => {
  const engine = await sandbox.serve()
  const script = 'echo x >>runs; read line; exit 3'
  const worker = await started(addCommand(sandbox, 'worker', script, ['--presence', 'always-on']))
  const first = await worker.row()
  await worker.keys('Enter')
  expect(await backAfter(worker, first.pid)).toMatchObject({ lastExit: { status: 3 } })

  await engine.kill()
  await worker.keys('Enter')
  await expect.poll(() => existsSync(join(worker.launchDir, 'exit'))).toBe(true)
  const next = await sandbox.serve()
  await worker.do('stop')
  const runs = readFileSync(worker.file('runs'), 'utf8')
  await next.stop()
  await sandbox.serve()
  expect(await worker.row()).toMatchObject({ state: 'stopped', pid: null })
  expect(readFileSync(worker.file('runs'), 'utf8')).toBe(runs)
})

test(
  'an idle agent sleeps, but not while it works, asks, runs a command, is attached or holds a draft',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const engine = await sandbox.serve()
    const ada = await started(addClaude(sandbox, 'ada'))
    const shell = await started(addCommand(sandbox, 'shell', 'exec cat'))
    const { pid, sessionId } = await ada.row()
    // Each obstacle is in place before the last one goes, and is then left alone with an overdue peer.
    const staysUp = async () => {
      await sleep(1500)
      expect(await ada.row()).toMatchObject({ state: 'live', pid })
    }

    await ada.tell(hold('at work'))
    await ada.becomes({ activity: 'working' })
    await expect.poll(() => sandbox.model.held).toBe(1)
    await change(sandbox, { sleepAfter: 0.001 })
    await staysUp()

    const command = 'touch begun; until [ -e over ]; do sleep 0.1; done'
    await ada.send(callTool('Bash', { command, run_in_background: true }))
    sandbox.model.release()
    const request = await ada.request()
    await staysUp()

    await sandbox.json(['allow', request.id])
    await ada.shows('Done.')
    await ada.becomes({ activity: 'idle' })
    await staysUp()

    const outer = (...args) => sandbox.run('tmux', ['-f', '/dev/null', ...args])
    await outer('new-session', '-d', '-s', 'desk', 'node', sandbox.cli, 'attach', 'ada')
    await expect.poll(() => ada.tmux('list-clients', '-F', '#{client_control_mode}')).toContain('0')
    const turns = sandbox.model.turns.length
    writeFileSync(ada.file('over'), '')
    // Claude takes a turn of its own when the command ends.
    await expect.poll(() => sandbox.model.turns.length).toBeGreaterThan(turns)
    await ada.becomes({ activity: 'idle' })
    await staysUp()

    await ada.keys('-l', 'half a thought')
    await ada.shows('half a thought')
    await outer('kill-session', '-t', '=desk')
    await engine.kill()
    await sandbox.serve()
    await staysUp()

    await ada.keys('C-u')
    await ada.becomes({ state: 'asleep', sessionId })
    expect(isAlive(pid)).toBe(false)
    expect(await shell.row()).toMatchObject({ state: 'live' })
  },
)

for (const runtime of LONG ? Object.keys(RUNTIMES) : ['claude']) {
  test(`an ephemeral ${runtime} peer takes each message in a fresh session, and then sleeps`, async ({
    sandbox,
  }) => {
    await sandbox.serve()
    const temp = await addAgent(sandbox, runtime, 'temp', ['--presence', 'ephemeral'])
    const first = await temp.send(`first job ${say('first done')}`)
    const second = await temp.send(`second job ${say('second done')}`)
    // One wait for each, since each takes a whole start.
    for (const id of [first, second])
      await expect.poll(() => temp.message(id)).toMatchObject({ status: 'delivered' })
    await temp.becomes({ state: 'asleep' })
    expect(await temp.screen()).toContain('second done')
    const sessions = sandbox.model.turns.map(({ sessionId }) => sessionId)
    expect(new Set(sessions).size).toBe(2)
    expect(remembers(sandbox, 'second job')).toBe(true)
    expect(remembers(sandbox, 'first job')).toBe(false)
  })
}

test('set changes what it is given, and refuses what cannot work', async ({ sandbox }) => {
  await sandbox.serve()
  const shell = await addCommand(sandbox, 'shell', 'cat', ['--mail-notice'])
  const flags = ['--role', 'web', '--role', 'qa', '--may-control', 'shell', '--failover', 'codex']
  const ada = await addClaude(sandbox, 'ada', flags)
  const envFile = join(sandbox.root, 'peer.env')
  writeFileSync(envFile, 'KEY=value\n')
  expect(
    await ada.do('set', '--presence', 'ephemeral', '--no-failover', '--env-file', envFile),
  ).toMatchObject({
    roles: ['web', 'qa'],
    mayControl: [shell.id],
    presence: 'ephemeral',
    failover: null,
    limit: null,
    mailNotice: false,
  })
  expect((await ada.run('set')).code).toBe(2)
  for (const [peer, args, words] of [
    [ada, ['--failover', 'claude'], /cannot fail over to "claude". Choose one of: codex, opencode/],
    [ada, ['--mail-notice'], /needs no notice/],
    [ada, ['--role', 'all'], /reserved/],
    [ada, ['--may-control', 'ada'], /itself/],
    [ada, ['--may-control', 'nobody'], /no peer named nobody/],
    [shell, ['--presence', 'ephemeral'], /cannot be ephemeral/],
    [shell, ['--failover', 'codex'], /cannot fail over/],
  ]) {
    expectRefusal(await peer.run('set', ...args), words)
  }
  await shell.do('rm')
  expect(await ada.do('set', '--no-role', '--name', 'bo')).toMatchObject({
    name: 'bo',
    roles: [],
    mayControl: [],
  })
})
