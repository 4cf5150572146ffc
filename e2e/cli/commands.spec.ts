import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { addCommand, expectRefusal, isAlive, started } from './fleet'

test('the exit status tells usage errors from a missing engine', async ({ sandbox }) => {
  const status = async (...args) => (await sandbox.muster(args)).code
  expect(await status('--help')).toBe(0)
  expect(await status('frobnicate')).toBe(2)
  expect(await status('add', 'ada')).toBe(2)
  expect(await status('add', 'ada', '--runtime', 'claude', '--cwd', '')).toBe(2)
  expect(await status('add', 'ada', 'stray', '--runtime', 'claude', '--cwd', '.')).toBe(2)
  expect(await status('send', 'ada', 'a body in argv')).toBe(2)
  expect(await sandbox.muster(['backup', 'lss'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("'lss' is not understood. See: muster backup --help"),
  })
  expect(await sandbox.muster(['ls'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('muster serve'),
  })
  expectRefusal(
    await sandbox.muster([], { env: { DISPLAY: undefined } }),
    /no display.*muster serve.*xvfb-run/,
  )
})

test('add refuses what cannot work, names the cause, and records nothing', async ({ sandbox }) => {
  await sandbox.serve()
  await addCommand(sandbox, 'taken', 'cat')
  const badEnv = join(sandbox.root, 'bad.env')
  writeFileSync(badEnv, 'GOOD=1\nhunter2\n')
  const claude = (name, ...rest) => [
    'add',
    name,
    '--runtime',
    'claude',
    '--cwd',
    sandbox.home,
    ...rest,
  ]
  for (const [args, words] of [
    [claude('Ada'), /name: use up to 32 lowercase/],
    [claude('owner'), /reserved/],
    [claude('taken'), /already a peer named taken/],
    [claude('ada', '--runtime', 'emacs'), /no runtime "emacs". Choose one of: claude/],
    [claude('ada', '--cwd', 'nowhere'), /nowhere: it does not exist/],
    [claude('ada', '--cwd', badEnv), /not a folder/],
    [claude('ada', '--effort', 'heroic'), /no effort "heroic"/],
    [claude('ada', '--resume', 'latest'), /not a Claude session id/],
    [claude('ada', '--env-file', badEnv), /^muster: Line 2 of \S+ is not KEY=VALUE.\n$/],
    [claude('ada', '--', '--dangerously-skip-permissions'), /changes permissions/],
    [claude('ada', '--', '--model=opus'), /changes the model/],
    [claude('ada', '--', '--append-system-prompt', 'x'), /changes the prompt/],
    [claude('ada', '--runtime', 'command'), /needs a program/],
    [claude('ada', '--runtime', 'command', '--model', 'opus', '--', 'cat'), /no model setting/],
    [['start', 'nobody'], /no peer named nobody/],
    [['compact', 'taken'], /not running/],
  ]) {
    expectRefusal(await sandbox.muster(args), words)
  }
  expect(await sandbox.json(['ls'])).toMatchObject([
    {
      name: 'taken',
      runtime: 'command',
      cwd: sandbox.home,
      state: 'asleep',
      activity: null,
      sessionId: null,
      pid: null,
    },
  ])
  await sandbox.json(['start', 'taken'])
  expectRefusal(await sandbox.muster(['compact', 'taken']), /cannot compact/)
  expectRefusal(await sandbox.muster(['attach', 'taken']), /needs a terminal/)
})

test('--env-file is for Muster to read, not for the Node that runs it', async ({ sandbox }) => {
  await sandbox.serve()
  const add = ['add', 'ada', '--runtime', 'claude', '--cwd', '.', '--env-file', 'peer.env']
  expectRefusal(await sandbox.run(sandbox.cli, add), /Cannot read .*peer.env: it does not exist/)
  writeFileSync(join(sandbox.home, 'peer.env'), 'NODE_OPTIONS=--only-for-the-peer\n')
  expect((await sandbox.run(sandbox.cli, add)).code).toBe(0)
})

test('a home has one engine, which ends with its `muster serve`', async ({ sandbox }) => {
  const first = sandbox.spawn(process.execPath, [sandbox.cli, 'serve'])
  await expect.poll(async () => (await sandbox.muster(['ls'])).code).toBe(0)
  expect(statSync(sandbox.musterHome).mode & 0o777).toBe(0o700)
  expectRefusal(await sandbox.muster(['serve']), /already runs/)

  const pid = Number(readFileSync(join(sandbox.musterHome, 'run', 'engine.pid'), 'utf8'))
  first.child.kill('SIGKILL')
  await expect.poll(() => isAlive(pid)).toBe(false)

  const second = await sandbox.serve()
  expect((await sandbox.muster(['shutdown'])).code).toBe(0)
  expect((await second.ended).code).toBe(0)
})

test('damaged files are set aside and named, and the engine starts', async ({ sandbox }) => {
  await (await sandbox.serve()).stop()
  const damaged = {
    'muster.db': 'this is no database, though it is long enough',
    'settings.json': '{ "theme": ',
  }
  for (const [name, text] of Object.entries(damaged))
    writeFileSync(join(sandbox.musterHome, name), text)
  await sandbox.serve()
  for (const [name, text] of Object.entries(damaged)) {
    const aside = readdirSync(sandbox.musterHome).find((file) =>
      file.startsWith(`${name}.damaged-`),
    )
    expect(readFileSync(join(sandbox.musterHome, aside), 'utf8')).toBe(text)
    expect(sandbox.engineOutput()).toContain(aside)
  }
})

test('doctor reports versions and logins, and fails on a tmux that is too old', async ({
  sandbox,
}) => {
  const checks = Object.fromEntries(
    (await sandbox.json(['doctor'])).map((check) => [check.name, check]),
  )
  expect(checks.tmux.status).toBe('ok')
  expect(checks.claude).toMatchObject({
    status: 'ok',
    detail: expect.stringMatching(/the tested version.*, logged in/),
  })

  writeFileSync(join(sandbox.home, 'tmux'), '#!/bin/sh\necho tmux 3.1c\n', { mode: 0o755 })
  const env = { PATH: `${sandbox.home}:${sandbox.env.PATH}` }
  expectRefusal(await sandbox.muster(['doctor'], { env }), /tmux 3.1c. Install 3.2 or later/)
})

test("serve and attach work inside the user's own tmux, and leave it untouched", async ({
  sandbox,
}) => {
  const outer = async (...args) => (await sandbox.run('tmux', ['-f', '/dev/null', ...args])).stdout
  const state = () =>
    outer(
      'list-sessions',
      '-F',
      '#S',
      ';',
      'show',
      '-g',
      ';',
      'show',
      '-s',
      ';',
      'show-hooks',
      '-g',
      ';',
      'list-buffers',
    )
  await outer('new-session', '-d', '-s', 'engine', 'node', sandbox.cli, 'serve')
  await outer('new-session', '-d', '-s', 'desk', '-x', '150', '-y', '45', 'sh')
  const before = await state()
  await expect.poll(async () => (await sandbox.muster(['ls'])).code).toBe(0)
  const peer = await started(addCommand(sandbox, 'inner', 'echo inner-ready; exec sh'))

  const desk = () => outer('capture-pane', '-p', '-t', '=desk:')
  const type = (...keys) => outer('send-keys', '-t', '=desk:', ...keys)
  await type(`node ${sandbox.cli} attach inner; echo left-$?`, 'Enter')
  await expect.poll(desk).toContain('inner-ready')
  await type('echo "size $(stty size) tmux [$TMUX]"', 'Enter')
  await peer.shows('150 tmux []')
  await type('C-b')
  await type('d')
  await expect.poll(desk).toContain('left-0')

  await peer.do('stop')
  expect(await state()).toBe(before)
})
