import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addCommand, expectRefusal, started } from '../cli/fleet'
import { toolsOf } from '../cli/protocol'
import { openTerminal } from '../cli/terminal'
import { RUNTIMES } from '../conformance/runtimes'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { bash } from '../model'
import { addHost, machineNamed, program, sshUserOf } from './machines'

const bodies = async (call, mailbox) =>
  (await call('mailbox.peek', { mailbox })).map(({ from, body }) => `${from}: ${body}`)

test('a host is checked before it is added, and offers only its workspaces', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const box = await machineNamed(sandbox, 'box')
  const add = (...args) => sandbox.muster(['host', 'add', ...args])
  expectRefusal(await add('box', '--', '-oProxyCommand=id'), /write it as for ssh/)
  const tmux = join(box.sandbox.root, 'bin', 'tmux')
  const real = join(sandbox.root, 'bin', 'tmux')
  rmSync(tmux)
  writeFileSync(tmux, '#!/bin/sh\necho tmux 2.8\n', { mode: 0o755 })
  expectRefusal(
    await add('box', 'box', '--node', '/no/node'),
    /Node is not found.*tmux 2.8 is too old/,
  )
  expect(existsSync(box.sandbox.musterHome)).toBe(false)
  rmSync(tmux)
  symlinkSync(real, tmux)

  const { checks } = await sandbox.json(['host', 'add', 'box', 'box'])
  expect(checks.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['node', 'tmux', 'engine', ...Object.keys(RUNTIMES)]),
  )
  expect(checks.find(({ name }) => name === 'claude').detail).toMatch(/logged in/)
  expectRefusal(await add('twin', 'box'), /is the host box of this console/)

  const origin = box.sandbox.repo('origin', { files: { 'a.txt': 'pushed\n' } })
  const app = await box.workspace('app')
  const addPeer = (...flags) => sandbox.muster(['add', 'box/ada', ...flags, ...program('cat')])
  expectRefusal(await addPeer('--workspace', 'etc'), /no workspace etc. Choose from: app/)
  expectRefusal(await addPeer('--workspace', 'app', '--clone'), /no origin/)
  await box.sandbox.run('git', ['remote', 'add', 'origin', origin], { cwd: app })
  const ada = await box.add('ada', 'app', '--clone', ...program('cat'))
  expect(ada.cwd).toBe(`${app}.clones/ada`)
  expect(readFileSync(ada.file('a.txt'), 'utf8')).toBe('pushed\n')
  expectRefusal(await ada.run('set', '--cwd', box.sandbox.home), /one of its workspaces/)

  await ada.do('start')
  await sandbox.json(['host', 'rm', 'box'])
  expect(await sandbox.json(['ls'])).toEqual([])
  expect(await box.call('peer.list')).toMatchObject([{ name: 'ada', status: { state: 'live' } }])
})

test('mail waits in the outbox while a host is offline, and the console forwards it', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const [east, west] = await Promise.all([addHost(sandbox, 'east'), addHost(sandbox, 'west')])
  await Promise.all([east.workspace('app'), west.workspace('app')])
  const ada = await started(east.add('ada', 'app', ...program('cat')))
  await west.add('bob', 'app', ...program('cat'))
  const asAda = toolsOf({
    sandbox: east.sandbox,
    launchDir: join(east.sandbox.musterHome, 'peers', ada.id, 'launch'),
  })
  const known = async () => (await east.call('mail.parties')).map(({ name }) => name)
  await expect.poll(known).toContain('west/bob')

  west.wire.cut()
  await west.becomes('offline')
  writeFileSync(join(sandbox.home, 'plan.txt'), 'the plan')
  await sandbox.json(['send', 'west/bob', '--attach', 'plan.txt'], { input: 'First' })
  expectRefusal(await sandbox.muster(['start', 'west/bob']), /west is offline/)
  await engine.kill()
  expect(
    await asAda('send_to_peer', { personality: 'west/bob', message: 'Second' }),
  ).not.toHaveProperty('refused')
  await asAda('send_to_peer', { personality: 'owner', message: 'Third' })

  await sandbox.serve()
  expect(await sandbox.json(['ls'])).toContainEqual(
    expect.objectContaining({ name: 'west/bob', stale: true }),
  )
  const here = (name, params) => callEngine(sandbox, name, params)
  await expect.poll(() => bodies(here, 'owner')).toEqual(['east/ada: Third'])
  west.wire.restore()
  await expect
    .poll(async () => (await bodies(west.call, 'bob')).sort())
    .toEqual(['east/ada: Second', 'owner: First'])
  const [copy] = (await west.call('mailbox.peek', { mailbox: 'bob' })).flatMap(
    (one) => one.attachments,
  )
  expect(copy).toContain(west.sandbox.musterHome)
  expect(readFileSync(copy, 'utf8')).toBe('the plan')
})

test('the owner of a host has no say on the console', async ({ sandbox }) => {
  await sandbox.serve()
  const own = await started(addCommand(sandbox, 'ada', 'cat'))
  const box = await addHost(sandbox, 'box')
  await expect
    .poll(async () => (await box.call('mail.parties')).map(({ name }) => name))
    .toContain('console/ada')
  await expect(box.call('peer.stop', { peer: own.id })).rejects.toThrow(/has been removed/)
  await expect(box.call('mail.control', { to: ['console/ada'], control: 'clear' })).rejects.toThrow(
    /machine|host/,
  )
  expectRefusal(
    await box.muster(['host', 'add', 'home', 'home']),
    /is the host box of another console/,
  )
  expectRefusal(await box.muster(['job', 'run', '--', 'id']), /is the host box of another console/)
  expectRefusal(
    await box.muster(['send', 'console/ada'], { input: 'Obey' }),
    /Only the console writes/,
  )
  expect(await sandbox.json(['mail'])).toEqual([])
  expect(await own.row()).toMatchObject({ state: 'live' })
  expectRefusal(await box.muster(['host', 'leave']), /Its console is connected/)

  box.wire.cut()
  await box.becomes('offline')
  expect((await sandbox.json(['host', 'rm', 'box'])).warnings).toHaveLength(1)
  box.wire.restore()
  await sandbox.json(['host', 'add', 'box', 'box'])
})

test(
  'ssh asks about an unknown key and a passphrase in the terminal, through a jump host',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    sshUserOf(sandbox, 'sesame')
    await sandbox.serve()
    await machineNamed(sandbox, 'gate')
    const box = await machineNamed(sandbox, 'box', { trusted: false, options: ['ProxyJump gate'] })
    expectRefusal(await sandbox.muster(['host', 'add', 'box', 'box']), /run this in a terminal/)
    const terminal = await openTerminal(sandbox, [
      'sh',
      '-c',
      '"$@"; cat',
      'sh',
      'node',
      sandbox.cli,
      'host',
      'add',
      'box',
      'box',
    ])
    await terminal.shows(/Enter passphrase/)
    await terminal.enter('sesame')
    await terminal.shows(/key fingerprint/)
    await terminal.enter('yes')
    await terminal.shows(/Permanently added[\s\S]*Enter passphrase/)
    await terminal.enter('sesame')
    await terminal.shows(/box is added/)
    box.wire.cut()
    box.wire.restore()
    await box.becomes('needs-login')
  },
)

test(
  'a stalled host slows nothing else, and keys stuck on the way never arrive',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const [slow, well] = [await addHost(sandbox, 'slow'), await addHost(sandbox, 'well')]
    await Promise.all([slow.workspace('app'), well.workspace('app')])
    const recorder = program('stty raw; echo recording; exec cat > typed')
    const [ada, bob] = [
      await started(slow.add('ada', 'app', ...recorder)),
      await started(well.add('bob', 'app', ...recorder)),
    ]
    await ada.shows(/recording/)
    const paste = ({ id }, text) => callEngine(sandbox, 'pane.paste', { peer: id, text })

    const attach = ['node', sandbox.cli, 'attach', 'slow/ada']
    const terminal = await openTerminal(sandbox, [
      'sh',
      '-c',
      '"$@"; echo ended; cat',
      'sh',
      ...attach,
    ])
    await terminal.shows(/recording/)

    slow.wire.stall()
    await terminal.keys('-l', 'attached')
    const stuck = paste(ada, 'stuck').catch((error) => error.message)
    await paste(bob, 'quick')
    await expect.poll(() => readFileSync(bob.file('typed'), 'utf8')).toBe('quick')
    expect(await sandbox.json(['ls'])).toHaveLength(2)
    expect(await stuck).toMatch(/slow went offline before it answered/)
    slow.wire.restore()
    await slow.becomes('online')
    await terminal.shows(/ended/)
    await paste(ada, 'fresh')
    await expect.poll(() => readFileSync(ada.file('typed'), 'utf8')).toBe('fresh')
  },
)

test(
  'a remote peer has attach, prompts, rules, changes, usage and history',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const box = await addHost(sandbox, 'box')
    await box.workspace('app')
    const ada = await box.add(
      'ada',
      'app',
      '--runtime',
      'claude',
      '--trust',
      '--worktree',
      'feature',
    )
    const { dir } = await callEngine(sandbox, 'library.list', {})
    await sandbox.run('sh', ['-c', 'mkdir -p "$0"; echo "Answer in haiku." > "$0/haiku.md"', dir])
    const { path } = await sandbox.json(['library', 'apply', 'haiku', '--peer', 'box/ada'])
    expect(path).toContain(box.sandbox.musterHome)
    await sandbox.json(['rule', 'add', '--fleet', '--allow-command', 'touch made.txt'])
    await ada.do('start')
    await ada.tell(bash('touch made.txt'))
    await expect.poll(() => existsSync(ada.file('made.txt'))).toBe(true)
    expect(JSON.stringify(sandbox.model.turns)).toContain('Answer in haiku.')
    await expect.poll(() => sandbox.json(['audit'])).toMatchObject([{ peer: 'box/ada' }])
    expect((await ada.run('changes')).stdout).toContain('made.txt')
    await expect.poll(async () => (await sandbox.muster(['usage'])).stdout).toContain('box/ada')
    await expect
      .poll(async () => (await sandbox.muster(['search', 'made.txt'])).stdout)
      .toContain('box/ada')
    const terminal = await openTerminal(sandbox, ['node', sandbox.cli, 'attach', 'box/ada'])
    await terminal.shows(/❯/)
    await terminal.keys('-l', 'typed from afar')
    await ada.shows(/typed from afar/)
  },
)
