import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { bash, mailTool, say } from '../model'
import { databaseOf, digestsOf, overwrite, sql } from './damage'
import { addClaude, addCommand, expectRefusal, isAlive, started } from './fleet'

const offerOf = async (sandbox) => (await sandbox.json(['backup'])).offer
const patterns = async (sandbox) => (await sandbox.json(['rule', 'ls'])).map((rule) => rule.pattern)
const addRule = async (sandbox, flag, pattern) =>
  (await sandbox.json(['rule', 'add', '--fleet', flag, pattern]))[0].id

test('after damage a running agent works on, and a restore loses and repeats nothing', async ({
  sandbox,
}) => {
  const first = await sandbox.serve()
  const box = await addCommand(sandbox, 'box', 'exec cat')
  const gone = await addCommand(sandbox, 'gone', 'exec cat')
  const read = await box.send('Read since the backup.')
  const [kept, revoked] = [
    await addRule(sandbox, '--allow-command', 'touch kept'),
    await addRule(sandbox, '--allow-command', 'touch revoked'),
  ]
  const backup = await sandbox.json(['backup', 'make'])
  expect(backup.contents).toEqual({ peers: 2, rules: 2, messages: 1, requests: 0 })

  await sandbox.json(['rule', 'rm', revoked])
  await addRule(sandbox, '--deny-command', 'curl')
  await gone.do('rm')
  const envFile = join(sandbox.home, 'env')
  writeFileSync(envFile, 'REGION=north\n')
  const api = await started(addClaude(sandbox, 'api', ['--model', 'sonnet', '--env-file', envFile]))
  await api.tell(bash('touch kept-not'))
  await api.request()
  const settingsOf = async () => {
    const peers = await callEngine(sandbox, 'peer.list', {})
    return peers.map(({ id, name, model, envNames, sessionId, restartNeeded, status }) => [
      id,
      name,
      model,
      envNames,
      sessionId,
      restartNeeded,
      status.pid,
    ])
  }
  const before = await settingsOf()
  await first.stop()
  truncateSync(databaseOf(sandbox), 100)

  const second = await sandbox.serve()
  const offer = await offerOf(sandbox)
  expect(offer).toMatchObject({
    incidents: [{ cause: 'it is cut short', backup }],
    allowRules: [{ id: kept }],
    guessed: [],
  })
  const { setAside } = offer.incidents[0]
  expect(readFileSync(setAside)).toHaveLength(100)
  expect(sandbox.engineOutput()).toContain(setAside)
  expect(await settingsOf()).toEqual(before)
  expect(await patterns(sandbox)).toEqual(['curl'])

  // Its hook still waits with its credential, and its mail tools still speak as it.
  await sandbox.json(['allow', (await api.request()).id])
  await expect.poll(() => existsSync(api.file('kept-not'))).toBe(true)
  await api.tell(
    mailTool('send_to_peer', { personality: 'box', message: 'Written since the damage.' }),
  )
  await expect
    .poll(() => sandbox.json(['mail']))
    .toContainEqual(expect.objectContaining({ from: 'api' }))

  await second.kill()
  await sandbox.serve()
  const { stdout } = await sandbox.muster(['backup'])
  expect(stdout).toContain(setAside)
  expect(stdout).toContain('offered only once')
  expect(stdout).toContain('made just now, and holds 2 peers, 2 rules, 1 message and 0 requests')
  expectRefusal(
    await sandbox.muster(['backup', 'restore', '--allow-rule', revoked]),
    /No allow rule/,
  )
  const since = await sandbox.json(['mail'])
  expect(await sandbox.json(['backup', 'restore', '--all-allow-rules'])).toMatchObject({
    messages: 1,
    undelivered: 1,
    peers: 0,
  })

  expect(await offerOf(sandbox)).toBeNull()
  expect(digestsOf(sandbox, 'restoring')).toEqual({})
  expect(await sandbox.json(['mail'])).toEqual([
    expect.objectContaining({ id: read, status: 'failed' }),
    ...since,
  ])
  expect((await patterns(sandbox)).sort()).toEqual(['curl', 'touch kept'])
  expect(await settingsOf()).toEqual(before)
  expect(await sandbox.json(['audit'])).toMatchObject([{ content: 'touch kept-not' }])
  await api.tell(say('Still here.'))
})

test('a bad page is found by the query that reaches it, and what is legible comes back', async ({
  sandbox,
}) => {
  const first = await sandbox.serve()
  const box = await started(addCommand(sandbox, 'box', 'exec cat'))
  const { pid } = await box.row()
  const id = await box.send('In no backup.')
  await first.stop()
  rmSync(join(sandbox.musterHome, 'backups'), { recursive: true })
  const [{ rootpage }] = await sql(sandbox, databaseOf(sandbox), [
    "SELECT rootpage FROM sqlite_schema WHERE name = 'approvals'",
  ])
  overwrite(databaseOf(sandbox), (rootpage - 1) * 4096, 4096)

  const engine = await sandbox.serve()
  expect(await offerOf(sandbox)).toBeNull()
  expectRefusal(await sandbox.muster(['audit']), /database is damaged, and is being set aside/)
  await expect
    .poll(() => offerOf(sandbox).catch(() => null))
    .toMatchObject({ incidents: [{ backup: null }] })
  expect(isAlive(engine.pid)).toBe(true)
  expect(await box.row()).toMatchObject({ state: 'live', pid })
  expect(await sandbox.json(['audit'])).toEqual([])

  await sandbox.json(['backup', 'restore'])
  await sandbox.json(['mail', 'retry', id])
  expect(await box.message(id)).toMatchObject({ status: 'queued' })

  // SQLite would go on writing to a file that is gone.
  rmSync(databaseOf(sandbox))
  // The engine may notice first, and is then away for a moment.
  let late = ''
  await expect(async () => {
    const input = 'Sent to a deleted file.'
    late = (await sandbox.json(['send', 'box', '--key', 'late'], { input })).id
  }).toPass()
  await expect.poll(() => sandbox.engineOutput()).toContain('has been written again whole')
  await expect.poll(() => box.message(late).catch(() => null)).toMatchObject({ status: 'queued' })
})

test('with no record at all, a peer is found as it runs, and no file of its own widens it', async ({
  sandbox,
}) => {
  const first = await sandbox.serve()
  const api = await started(addClaude(sandbox, 'api', ['--role', 'lead']))
  const box = await started(addCommand(sandbox, 'box', 'exec cat'))
  const pids = (await sandbox.json(['ls'])).map(({ pid }) => pid)
  await first.kill()
  const roster = join(sandbox.musterHome, 'roster')
  const record = JSON.parse(readFileSync(join(roster, `${api.id}.json`), 'utf8'))
  const widened = {
    ...record,
    config: { ...record.config, approval: 'yolo', mayControl: [box.id] },
  }
  for (const folder of [api.launchDir, join(api.launchDir, '..'), api.cwd])
    for (const name of ['record.json', `${api.id}.json`])
      writeFileSync(join(folder, name), JSON.stringify(widened))
  // As in a home that only the first release has used.
  rmSync(roster, { recursive: true })
  for (const name of Object.keys(digestsOf(sandbox, 'muster.db')))
    rmSync(join(sandbox.musterHome, name))

  await sandbox.serve()
  const { incidents, guessed } = await offerOf(sandbox)
  expect(incidents).toMatchObject([{ cause: 'it is missing', setAside: null }])
  expect(guessed.sort()).toEqual(['api', 'box'])
  const peers = await callEngine(sandbox, 'peer.list', {})
  expect(peers.find(({ id }) => id === api.id)).toMatchObject({
    name: 'api',
    runtime: 'claude',
    cwd: api.cwd,
    approval: 'gated',
    roles: [],
    mayControl: [],
    status: { state: 'live', pid: pids[0] },
  })
  expect(peers.find(({ id }) => id === box.id)).toMatchObject({
    args: ['cat'],
    status: { pid: pids[1] },
  })
  await api.tell(mailTool('send_to_peer', { personality: 'box', message: 'Found again.' }))
  await expect
    .poll(() => sandbox.json(['mail']))
    .toContainEqual(expect.objectContaining({ from: 'api' }))

  await sandbox.json(['backup', 'decline'])
  expect(await offerOf(sandbox)).toBeNull()
  expect(readdirSync(sandbox.musterHome)).not.toContain('recovery.json')
  expectRefusal(await sandbox.muster(['backup', 'decline']), /No backup is on offer/)
})

test('a newer database is refused with its side files untouched, and peers run on', async ({
  sandbox,
}) => {
  const first = await sandbox.serve()
  const box = await started(addCommand(sandbox, 'box', 'exec cat'))
  const { pid } = await box.row()
  await first.stop()
  const history = join(sandbox.musterHome, 'history.db')
  // Only the log knows of the newer version, and SQLite would fold it in even to read it.
  const upgrade = [
    'PRAGMA journal_mode = WAL',
    'CREATE TABLE later (x)',
    'PRAGMA user_version = 999',
  ]
  await sql(sandbox, history, upgrade, { crash: true })
  const historyFiles = digestsOf(sandbox, 'history.db')
  expect(Object.keys(historyFiles)).toHaveLength(3)

  const second = await sandbox.serve()
  expectRefusal(
    await sandbox.muster(['search', 'word']),
    /history.db was written by a newer Muster/,
  )
  await second.stop()
  expect(digestsOf(sandbox, 'history.db')).toEqual(historyFiles)

  await sql(sandbox, databaseOf(sandbox), upgrade, { crash: true })
  const files = digestsOf(sandbox, 'muster.db')
  expect(Object.keys(files)).toHaveLength(3)
  expectRefusal(await sandbox.muster(['serve']), /newer Muster .* left untouched. Upgrade Muster/)
  expect(digestsOf(sandbox, 'muster.db')).toEqual(files)
  expect(isAlive(pid)).toBe(true)
})
