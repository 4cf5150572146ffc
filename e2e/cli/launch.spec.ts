import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { addClaude, addCommand, addPeer, expectRefusal, isAlive, started } from './fleet'

async function environmentOf(sandbox, flags = []) {
  const peer = await started(
    addCommand(sandbox, 'dump', 'env -0 >dump; echo dumped; exec cat', flags),
  )
  await peer.shows('dumped')
  const entries = readFileSync(peer.file('dump'), 'utf8').split('\0').filter(Boolean)
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)))
}

/** As from a desktop: the agent is on no PATH but the one that the shell's rc file makes. */
function desktopStart(sandbox, profile) {
  const [bare, tools] = ['bare', 'tools'].map((name) => join(sandbox.root, name))
  for (const dir of [bare, tools]) mkdirSync(dir)
  for (const name of ['tmux', 'curl', 'bash'])
    symlinkSync(join(sandbox.root, 'bin', name), join(bare, name))
  for (const name of ['cat', 'mv', 'date', 'rm', 'sleep'])
    symlinkSync(`/bin/${name}`, join(bare, name))
  symlinkSync(sandbox.env.MUSTER_CLAUDE_BIN, join(tools, 'claude'))
  writeFileSync(
    join(sandbox.home, '.profile'),
    `echo probe >>~/probes\n${profile.replace('TOOLS', tools)}\n`,
  )
  return { bare, env: { PATH: bare, MUSTER_CLAUDE_BIN: undefined } }
}

test("a peer's environment is the login shell's, then its own, then its identity", async ({
  sandbox,
}) => {
  writeFileSync(join(sandbox.home, '.profile'), 'export FROM_LOGIN=login SHARED=login\n')
  const file = join(sandbox.root, 'peer.env')
  const secret = `s3cret 'q' "d" $(touch ran)#{x} \\`
  writeFileSync(
    file,
    `\ufeff# mine\r\nexport SHARED=peer\r\nPEER_PERSONALITY=impostor\r\nSECRET=${secret}\r\n`,
  )
  const consoleOnly = {
    APPIMAGE: '/x.AppImage',
    APPDIR: '/mnt/app',
    ELECTRON_RUN_AS_NODE: '1',
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: 'outer',
    TMUX: '/outer,1,0',
    TMUX_PANE: '%9',
  }
  await sandbox.serve({ env: { ...consoleOnly, PATH: `/mnt/app/usr/bin:${sandbox.env.PATH}` } })
  const env = await environmentOf(sandbox, ['--env-file', file])

  expect(env).toMatchObject({
    FROM_LOGIN: 'login',
    SHARED: 'peer',
    SECRET: secret,
    PEER_PERSONALITY: 'dump',
    PEER_IDENTITY: 'command-dump',
    PATH: sandbox.env.PATH,
  })
  expect(Object.keys(consoleOnly).filter((name) => name in env)).toEqual([])
  const everyArgv = (await sandbox.run('ps', ['-axww', '-o', 'command='])).stdout
  for (const hidden of ['s3cret', env.MUSTER_PEER_TOKEN]) expect(everyArgv).not.toContain(hidden)
  expect(JSON.stringify(await sandbox.json(['ls']))).not.toContain('s3cret')
})

test('an agent that only a chatty rc file puts on the PATH is found, with one probe', async ({
  sandbox,
}) => {
  const { env } = desktopStart(sandbox, 'echo "Welcome! PATH=/nowhere"; PATH=$PATH:TOOLS')
  await sandbox.serve({ env })
  const peers = await Promise.all(['ada', 'bo'].map((name) => addClaude(sandbox, name)))
  for (const peer of peers) expect(await peer.do('start')).toMatchObject({ state: 'live' })
  expect(readFileSync(join(sandbox.home, 'probes'), 'utf8')).toBe('probe\n')
})

test('an rc file that hangs is ended, and the error lists where Muster looked', async ({
  sandbox,
}) => {
  const { env, bare } = desktopStart(sandbox, 'echo $$ >~/hung; sleep 600; PATH=$PATH:TOOLS')
  await sandbox.serve({ env })
  const ada = await addClaude(sandbox, 'ada')
  const outcome = await ada.run('start')
  expectRefusal(outcome, /did not finish starting/)
  expect(outcome.stderr).toContain(`claude is not found in ${bare}, ${sandbox.home}/.local/bin`)
  await expect
    .poll(() => isAlive(Number(readFileSync(join(sandbox.home, 'hung'), 'utf8'))))
    .toBe(false)

  const binaries = { claude: sandbox.env.MUSTER_CLAUDE_BIN }
  writeFileSync(
    join(sandbox.musterHome, 'settings.json'),
    `// by hand\n${JSON.stringify({ binaries })}`,
  )
  await expect.poll(async () => (await ada.run('start')).code).toBe(0)
})

test('a missing binary, program or folder fails with its name', async ({ sandbox }) => {
  await sandbox.serve({ env: { MUSTER_CLAUDE_BIN: '/no/claude' } })
  expectRefusal(
    await (await addClaude(sandbox, 'ada')).run('start'),
    /\/no\/claude is not found.*MUSTER_CLAUDE_BIN/,
  )
  const typo = await addPeer(sandbox, 'typo', sandbox.home, [
    '--runtime',
    'command',
    '--',
    'no-such-program',
  ])
  expectRefusal(await typo.run('start'), /no-such-program is not found in /)

  const gone = await addPeer(sandbox, 'gone', sandbox.repo('gone'), [
    '--runtime',
    'command',
    '--',
    'cat',
  ])
  rmSync(gone.cwd, { recursive: true })
  expectRefusal(await gone.run('start'), /folder .*gone: it does not exist/)
  expect(await gone.row()).toMatchObject({ state: 'failed', pid: null })
})

test('awkward folders and arguments stay text, also in a long and awkward home', async ({
  sandbox,
}) => {
  const awkward = `it's #(touch ran) #{pid} %d $HOME; é`
  sandbox.env.MUSTER_HOME = join(sandbox.root, awkward, 'x'.repeat(100))
  const engine = await sandbox.serve({ env: { MUSTER_HOME: sandbox.env.MUSTER_HOME } })
  const cwd = join(sandbox.root, `${awkward};`)
  mkdirSync(cwd)
  const args = [awkward, '', 'two\nlines', ';', '--help']
  const script = 'printf "%s\\0" "$PWD" "$@" >args; echo noted; exec cat'
  const peer = await started(
    addPeer(sandbox, 'odd', cwd, ['--runtime', 'command', '--', 'sh', '-c', script, 'sh', ...args]),
  )
  await peer.shows('noted')
  expect(readFileSync(peer.file('args'), 'utf8').split('\0')).toEqual([cwd, ...args, ''])

  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell('hooks work here too')
  const launchDir = join(sandbox.env.MUSTER_HOME, 'peers', peer.id, 'launch')
  expect(readFileSync(join(launchDir, 'pane.log'), 'utf8')).toContain('noted')
  const sockets = /-S (\S+)\/p_/.exec(
    (
      await sandbox.run('ps', [
        '-ww',
        '-o',
        'command=',
        '-p',
        readFileSync(join(launchDir, 'tmux.pid'), 'utf8').trim(),
      ])
    ).stdout,
  )[1]
  expect(statSync(sockets).mode & 0o777).toBe(0o700)
  for (const one of [peer, ada]) await one.do('stop')
  expect(existsSync(join(launchDir, 'exit'))).toBe(true)
  await engine.stop()
  rmSync(sockets, { recursive: true })
})

test('exits are recorded when they happen, also with no engine', async ({ sandbox }) => {
  const engine = await sandbox.serve()
  const broken = await addCommand(sandbox, 'broken', 'echo last words; exit 7')
  await broken.run('start')
  await broken.becomes({
    state: 'failed',
    detail: expect.stringMatching(/status 7.*last words/),
    lastExit: { status: 7 },
  })
  const brief = await started(addCommand(sandbox, 'brief', 'echo finished'))
  await brief.becomes({ state: 'asleep', lastExit: { status: 0 } })
  expect(await brief.screen()).toContain('finished')

  const later = await started(addCommand(sandbox, 'later', 'echo waiting; exec cat'))
  const { pid } = await later.row()
  await engine.stop()
  const before = Date.now()
  process.kill(pid, 'SIGKILL')
  await expect.poll(() => existsSync(join(later.launchDir, 'exit'))).toBe(true)
  const restarted = Date.now()
  await sandbox.serve()
  await later.becomes({ state: 'failed', lastExit: { status: null, signal: 'SIGKILL' } })
  const { at } = (await later.row()).lastExit
  // File times come from a coarser clock.
  expect(at).toBeGreaterThan(before - 50)
  expect(at).toBeLessThan(restarted + 50)
  expect(await later.screen()).toContain('waiting')
})

test('stop ends the whole process tree and nothing else', async ({ sandbox }) => {
  await sandbox.serve()
  const script = `
    sleep 601 & echo $! >>pids
    (trap '' TERM HUP; exec env -i sleep 602) & echo $! >>pids
    node -e 'const c = require("child_process").spawn("sleep", ["603"], { detached: true, stdio: "ignore" }); c.unref(); console.log(String(c.pid))' >>pids
    (trap '' HUP; env -i sleep 604 & echo $! >>pids)
    echo $$ >>pids; echo spawned; wait`
  const family = await started(addCommand(sandbox, 'family', script))
  const neighbour = await started(addCommand(sandbox, 'neighbour', 'exec sleep 601'))
  const bystander = sandbox.spawn('sleep', ['601']).child.pid
  await family.shows('spawned')
  const pids = [
    ...readFileSync(family.file('pids'), 'utf8').trim().split('\n').map(Number),
    family.tmuxPid,
  ]
  expect(pids.filter(isAlive)).toHaveLength(6)

  expect(await family.do('stop')).toMatchObject({
    state: 'stopped',
    pid: null,
    lastExit: { signal: 'SIGTERM' },
  })
  expect(pids.filter(isAlive)).toEqual([])
  expect([bystander, (await neighbour.row()).pid].every(isAlive)).toBe(true)
  expect(await family.screen()).toContain('spawned')
})

test('peers outlive the engine with their screens, and leave no client behind', async ({
  sandbox,
}) => {
  let engine = await sandbox.serve()
  const peer = await started(addCommand(sandbox, 'echo', 'echo before; exec cat'))
  const { pid } = await peer.row()
  for (const ending of ['stop', 'kill']) {
    await engine[ending]()
    await expect.poll(() => peer.tmux('list-clients')).toBe('')
    expect((await sandbox.muster(['ls'])).code).toBe(3)
    await peer.keys(`after-${ending}`, 'Enter')
    engine = await sandbox.serve()
    expect(await peer.row()).toMatchObject({ state: 'live', activity: 'unknown', pid })
  }
  expect(await peer.screen()).toMatch(/before[\s\S]*after-stop[\s\S]*after-kill/)
  await peer.do('interrupt')
  await peer.becomes({ state: 'failed', lastExit: { signal: 'SIGINT' } })
})

test('a lost tmux server costs only its own peer, which comes back', async ({ sandbox }) => {
  const engine = await sandbox.serve()
  const [one, two] = await Promise.all(
    ['one', 'two'].map((name) => started(addCommand(sandbox, name, 'echo here; exec cat'))),
  )
  const [first, second] = await Promise.all([one.row(), two.row()])
  process.kill(one.tmuxPid, 'SIGKILL')
  await one.becomes({ state: 'live', lastExit: { status: null, signal: null } })
  expect((await one.row()).pid).not.toBe(first.pid)
  expect(await two.row()).toMatchObject({ state: 'live', pid: second.pid })

  await engine.stop()
  process.kill(two.tmuxPid, 'SIGKILL')
  await sandbox.serve()
  await two.becomes({ state: 'live' })
  expect((await two.row()).pid).not.toBe(second.pid)
})

test('starts at the same moment make one process, and rm leaves the folder', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const peer = await addCommand(sandbox, 'once', 'echo x >>starts; exec cat')
  const rows = await Promise.all([1, 2, 3, 4].map(() => peer.do('start')))
  expect(new Set(rows.map(({ pid }) => pid)).size).toBe(1)
  await peer.do('rm')
  expect(isAlive(rows[0].pid)).toBe(false)
  expect(readFileSync(peer.file('starts'), 'utf8')).toBe('x\n')
  expect(existsSync(peer.launchDir)).toBe(false)
  expect(await sandbox.json(['ls'])).toEqual([])
})
