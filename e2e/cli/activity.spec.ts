import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { playAsciicast } from '../harness/asciicast'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { addCommand, expectRefusal, started } from './fleet'

/** Runs each line that is typed, and does not show it. */
const OBEYS = 'stty -echo; echo ready; while read -r line; do eval "$line"; done'

const logOf = (peer) => readFileSync(join(peer.launchDir, 'pane.log'), 'utf8')

/** Works with no engine too. */
async function draw(peer, text) {
  await peer.keys(`printf '\\033[H\\033[J${text}\\n'`, 'Enter')
  await expect.poll(() => logOf(peer)).toContain(`${text}\r\n`)
}

async function exported(sandbox, ...args) {
  const { code, stdout, stderr } = await sandbox.muster(['recording', ...args.map(String)])
  expect(code, stderr).toBe(0)
  return playAsciicast(stdout)
}

test('events are journaled once, and each leads to the screen of its moment', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const api = await started(addCommand(sandbox, 'api', OBEYS))
  await api.shows('ready')
  await draw(api, '漢字 first')
  const message = await api.send('Look at the Überlauf')
  const [sent] = await sandbox.json(['activity', '--kind', 'mail', '--search', 'überlauf LOOK'])
  expect(sent).toMatchObject({ event: 'sent', peer: 'api', subject: message })
  expect((await exported(sandbox, 'api')).last).toBe('漢字 first')

  await api.tmux('resize-window', '-x', '100', '-y', '30')
  await draw(api, 'second')
  await expect
    .poll(() => exported(sandbox, '--event', sent.id))
    .toEqual({
      marks: { 'was sent a message by you': '漢字 first' },
      last: 'second',
      size: '100x30',
    })

  await engine.kill()
  await draw(api, 'with no engine')
  await api.keys("printf '\\033]52;c;aGk=\\a'; exit", 'Enter')
  await expect.poll(() => existsSync(join(api.launchDir, 'exit'))).toBe(true)
  const back = Date.now()
  await sandbox.serve()
  await api.becomes({ state: 'asleep' })
  const events = await sandbox.json(['activity', '--peer', 'api'])
  expect(events.map(({ event }) => event)).toEqual(['started', 'sent', 'exited'])
  expect(events[2].at).toBeLessThan(back)

  const file = join(sandbox.home, 'exit.cast')
  await sandbox.json(['recording', '--event', String(events[2].id), '--output', file])
  const cast = readFileSync(file, 'utf8')
  expect(statSync(file).mode & 0o777).toBe(0o600)
  expect(cast).not.toContain('aGk=')
  expect((await playAsciicast(cast)).marks).toMatchObject({
    'Muster was not running, so the output of this time comes all at once': 'second',
    exited: 'with no engine',
  })

  expectRefusal(await api.run('recording', '--at', '2020-01-01'), /api was not running/)
  expectRefusal(await sandbox.muster(['recording', '--event', '999']), /no event 999/)
  await api.do('rm')
  expectRefusal(await sandbox.muster(['recording', '--event', String(sent.id)]), /been removed/)
  await expect.poll(() => readdirSync(join(sandbox.musterHome, 'recordings'))).toEqual([])
})

test('recordings obey their cap and their switch, and are for the owner alone', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const api = await started(addCommand(sandbox, 'api', OBEYS))
  await api.shows('ready')
  const dir = join(sandbox.musterHome, 'recordings', api.id)
  const kept = () =>
    readdirSync(dir).reduce(
      (bytes, name) => bytes + (statSync(join(dir, name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    )
  const set = (changes) => callEngine(sandbox, 'settings.update', changes)

  await api.keys("seq -f '%070g' 25000; echo flooded", 'Enter')
  await expect.poll(kept).toBeGreaterThan(1_700_000)
  await set({ recordingPeerMb: 1 })
  await expect.poll(kept).toBeLessThanOrEqual(1024 * 1024)
  const [launch] = await sandbox.json(['activity', '--kind', 'launch'])
  expectRefusal(await sandbox.muster(['recording', '--event', String(launch.id)]), /no longer kept/)
  await api.shows('flooded')
  const screen = (await api.screen()).trim()
  await expect.poll(async () => (await exported(sandbox, 'api')).last).toBe(screen)

  await set({ record: false })
  await draw(api, 'private')
  expectRefusal(await api.run('recording'), /turned off/)
  await draw(api, 'public')
  await set({ record: true })
  await expect.poll(async () => (await exported(sandbox, 'api')).last).toBe('public')
  for (const name of readdirSync(dir))
    expect(readFileSync(join(dir, name), 'latin1')).not.toContain('private')

  const ask = `for verb in activity 'recording api'; do '${process.execPath}' '${sandbox.cli}' $verb; done`
  writeFileSync(api.file('ask'), ask)
  await api.keys('sh ask', 'Enter')
  await api.shows(/Only the owner.*activity\.search.*Only the owner.*recording\.find/s)

  await engine.kill()
  writeFileSync(join(sandbox.musterHome, 'settings.json'), '{"record": false}')
  await draw(api, 'with no engine')
  const meanwhile = new Date().toISOString()
  await sandbox.serve()
  expectRefusal(await api.run('recording', '--at', meanwhile), /turned off/)
})
