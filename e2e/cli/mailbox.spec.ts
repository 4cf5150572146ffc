import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { hold } from '../model'
import { addClaude, addCommand, expectRefusal, started } from './fleet'

/** The CLI, with a credential other than the owner's. */
function actingAs(sandbox, token) {
  const env = { MUSTER_PEER_TOKEN: token }
  return {
    run: (args, input) => sandbox.muster(args, { env, input }),
    json: (args, input) => sandbox.json(args, { env, input }),
  }
}

async function enroll(sandbox, name, ...flags) {
  return actingAs(sandbox, (await sandbox.json(['enroll', name, ...flags])).token)
}

test('a guest claims its mail, owes a result, and can do nothing but mail', async ({ sandbox }) => {
  const engine = await sandbox.serve()
  const folder = sandbox.repo('desk')
  const gus = await enroll(sandbox, 'gus', '--folder', folder)
  const hal = await enroll(sandbox, 'hal')
  await addCommand(sandbox, 'server', 'exec cat')
  expectRefusal(await sandbox.muster(['enroll', 'server']), /already a peer/)
  expectRefusal(await sandbox.muster(['set', 'server', '--name', 'gus']), /already a guest/)
  expectRefusal(await gus.run(['ls']), /Only the owner or a peer .*comes from a guest/)
  expectRefusal(await gus.run(['mailbox', 'peek', 'hal']), /Only the owner/)
  expectRefusal(await gus.run(['send', 'hal', 'nobody'], 'hi'), /no peer named nobody/)
  const token = join(sandbox.musterHome, 'run', 'owner.token')
  expectRefusal(await gus.run(['send', 'gus', '--attach', token], 'hi'), /Muster's own/)
  const many = Array(21)
    .fill(['--attach', join(folder, 'README.md')])
    .flat()
  expectRefusal(await gus.run(['send', 'hal', ...many], 'hi'), /at most 20/)

  const brief = join(sandbox.root, 'brief.txt')
  writeFileSync(brief, 'the brief')
  const ask = [
    'send',
    '@all',
    '--topic',
    'audit',
    '--wants-result',
    '--attach',
    brief,
    '--key',
    '1',
  ]
  const sent = await sandbox.json(ask, { input: 'Look at this.' })
  expect(sent.messages.map(({ to }) => to)).toEqual(['gus', 'hal'])
  rmSync(brief)
  expect(await sandbox.json(ask, { input: 'Look at this.' })).toEqual(sent)
  expectRefusal(await hal.run(['mail', 'show', sent.id]), /no message/)

  expect(await gus.json(['mailbox', 'peek'])).toMatchObject([{ id: sent.id, status: 'queued' }])
  const lapsed = await gus.json(['mailbox', 'claim', '--lease', '1'])
  await expect.poll(() => gus.json(['mail'])).toMatchObject([{ status: 'queued', attempts: 1 }])
  const lease = await gus.json(['mailbox', 'claim'])
  expect(lease).toMatchObject({ from: 'owner', topic: 'audit', body: 'Look at this.' })
  expect(readFileSync(lease.attachments[0], 'utf8')).toBe('the brief')
  await engine.kill()
  await sandbox.serve()
  expect(await gus.json(['mailbox', 'claim'])).toBeNull()
  expectRefusal(await gus.run(['mailbox', 'ack', lapsed.token]), /run out/)
  expect(await gus.json(['mailbox', 'ack', lease.token])).toMatchObject({ status: 'delivered' })

  await gus.json(
    ['send', 'owner', '--answers', sent.id, '--attach', join(folder, 'README.md')],
    'Fine.',
  )
  const [owed, ...others] = await sandbox.json(['mail', '--owed'])
  expect([owed.to, others]).toEqual(['hal', []])
  const { stdout } = await sandbox.muster(['mailbox', 'claim'])
  expect(stdout).toMatch(/mailbox ack \w+\n[\s\S]*From: gus[\s\S]*README.md\n\nFine.\n$/)

  expect(await sandbox.json(['mail', 'cancel', owed.id])).toMatchObject({ status: 'failed' })
  expect(await sandbox.json(['mail', 'retry', owed.id])).toMatchObject({ status: 'queued' })
  await sandbox.json(['guest', 'rm', 'hal'])
  expectRefusal(await hal.run(['mail']), /credential/)
  expectRefusal(await sandbox.muster(['mail', 'retry', owed.id]), /hal has been removed/)
  expect(await sandbox.json(['guest', 'ls'])).toMatchObject([{ name: 'gus' }])
})

test('a program wakes to a notice, and one that answers without end is held', async ({
  sandbox,
}) => {
  await sandbox.serve()
  await callEngine(sandbox, 'settings.update', { pingPongLimit: 2 })
  const muster = `node ${sandbox.cli}`
  const script = `while read -r line; do
    echo "$line" >>notices
    ${muster} mailbox claim --json >claimed
    ${muster} mailbox ack "$(jq -r .token claimed)"
    jq -r .body claimed | ${muster} send "$(jq -r .from claimed)"
  done`
  const echo = await addCommand(sandbox, 'echo', script, ['--role', 'helpers', '--mail-notice'])
  const gus = await enroll(sandbox, 'gus')
  const bounce = async (body) => {
    await gus.json(['send', '@helpers'], body)
    await expect.poll(async () => (await gus.json(['mail'])).at(-1).from).toBe('echo')
  }
  await bounce('one')
  await bounce('two')
  expect(readFileSync(echo.file('notices'), 'utf8')).toBe(
    '# You have new mail. Read it with: muster mailbox claim\n'.repeat(2),
  )
  expect(await gus.json(['mailbox', 'peek'])).toEqual([])
  await expect.poll(() => sandbox.engineOutput()).toContain('muster mail release echo gus')
  await sandbox.json(['mail', 'release', 'echo', 'gus'])
  expect(await gus.json(['mailbox', 'peek'])).toMatchObject([{ body: 'one\n' }, { body: 'two\n' }])
})

test("a granted peer's clear waits for the turn, and goes ahead of waiting mail", async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const boss = await started(
    addCommand(sandbox, 'boss', 'echo $MUSTER_PEER_TOKEN >token; echo up; exec cat'),
  )
  await boss.shows('up')
  const asBoss = actingAs(sandbox, readFileSync(boss.file('token'), 'utf8').trim())
  expectRefusal(await asBoss.run(['clear', 'ada']), /boss may not clear ada/)
  await boss.do('set', '--may-control', 'ada')

  await ada.tell(hold('busy'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  await ada.send('with a clean slate')
  const { id } = await asBoss.json(['clear', 'ada'])
  expect(await ada.message(id)).toMatchObject({ reason: 'it is in the middle of a turn' })
  sandbox.model.release()
  await expect.poll(() => sandbox.model.userTexts.at(-1)).toContain('with a clean slate')
  expect(sandbox.model.turns.at(-1).sessionId).not.toBe(sandbox.model.turns[0].sessionId)
  expect(await ada.message(id)).toMatchObject({ control: 'clear', status: 'delivered' })
})
