import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { freezable } from '../conformance/freezable'
import { timesReceived } from '../harness/heard'
import { LONG } from '../harness/size'
import { expect, test } from '../harness/test'
import { bash, hold, say } from '../model'
import { addClaude, addCommand, expectRefusal, isAlive, started } from './fleet'

async function freezableClaude(sandbox) {
  const { env, signal } = freezable(sandbox, 'claude')
  const serve = () => sandbox.serve({ env })
  const engine = await serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  return { ada, engine, serve, signal }
}

test('an 8 KB message to an agent that is slow to take Enter is submitted once', async ({
  sandbox,
}) => {
  const { ada, signal } = await freezableClaude(sandbox)
  const body = Array.from(
    { length: 200 },
    (_, line) => `line ${line} of the long message, é, 日本語`,
  ).join('\n')
  expect(Buffer.byteLength(body)).toBeGreaterThan(8192)

  signal('SIGSTOP')
  const id = await ada.send(`${body}\n${say('got it all')}`)
  await expect.poll(() => ada.message(id)).toMatchObject({ status: 'delivering' })
  const second = await ada.send(say('and the next'))
  expect(await ada.message(second)).toMatchObject({ status: 'queued' })
  expect(await ada.message(id)).toMatchObject({ status: 'delivering' })

  signal('SIGCONT')
  await ada.shows('and the next')
  expect(await ada.message(id)).toMatchObject({ from: 'owner', to: 'ada', status: 'delivered' })
  expect(timesReceived(sandbox, body)).toBe(1)
})

test('a receipt that comes while no engine runs still counts, and nothing is sent twice', async ({
  sandbox,
}) => {
  const { ada, engine, serve, signal } = await freezableClaude(sandbox)
  signal('SIGSTOP')
  const id = await ada.send('only once')
  await expect.poll(() => ada.message(id)).toMatchObject({ status: 'delivering' })
  await engine.kill()
  signal('SIGCONT')
  await expect.poll(() => timesReceived(sandbox, 'only once')).toBe(1)
  await serve()
  await expect.poll(() => ada.message(id)).toMatchObject({ status: 'delivered', attempts: 1 })
  await ada.tell('a later one')
  expect(timesReceived(sandbox, 'only once')).toBe(1)
})

test('a message whose agent dies before taking it goes to the next launch, once', async ({
  sandbox,
}) => {
  const { ada, signal } = await freezableClaude(sandbox)
  signal('SIGSTOP')
  const id = await ada.send('worth waiting for')
  await expect.poll(() => ada.message(id)).toMatchObject({ status: 'delivering' })
  signal('SIGKILL')
  await expect.poll(() => ada.message(id)).toMatchObject({ status: 'delivered', attempts: 2 })
  await expect.poll(() => timesReceived(sandbox, 'worth waiting for')).toBe(1)
})

test("the owner's draft is neither sent nor lost", async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.keys('-l', 'half a sentence')
  await ada.shows('half a sentence')
  await ada.tell(say('mail came through'))
  await ada.shows('mail came through')
  await ada.shows('❯\u00a0half a sentence')
  expect(timesReceived(sandbox, 'half a sentence')).toBe(0)

  // With the stash taken, a second draft has nowhere to go, so mail waits for the owner.
  await ada.keys('C-s')
  await ada.shows('stashed')
  await ada.keys('-l', 'another thought')
  await ada.shows('another thought')
  const id = await ada.send('patient')
  await expect
    .poll(() => ada.message(id))
    .toMatchObject({ status: 'queued', reason: expect.stringContaining('stashed') })
  await ada.keys('Enter')
  await expect.poll(() => timesReceived(sandbox, 'patient')).toBe(1)
  expect(sandbox.model.userTexts).toContain('another thought')
  await ada.shows('❯\u00a0half a sentence')
})

test('mail waits behind a dialog, and no key of it answers one', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const rounds = LONG ? 12 : 3
  const ids = []
  for (let round = 0; round < rounds; round++)
    ids.push(await ada.send(`1\n\ny\n${bash(`touch ran-${round}`)}`))
  for (let round = 0; round < rounds; round++) {
    const request = await ada.request()
    expect(request.content).toBe(`touch ran-${round}`)
    if (round + 1 < rounds)
      expect(await ada.message(ids[round + 1])).toMatchObject({ status: 'queued' })
    await sandbox.json(['deny', request.id])
  }
  await ada.becomes({ activity: 'idle' })
  expect(sandbox.model.toolResults.map(({ isError }) => isError)).toEqual(ids.map(() => true))

  await ada.tmux('set-buffer', '/model', ';', 'paste-buffer', '-p', ';', 'send-keys', 'Enter')
  await ada.shows('Select model')
  const id = await ada.send('after the picker')
  await expect.poll(async () => (await ada.message(id)).reason).not.toBeNull()
  expect(await ada.screen()).toContain('Select model')
  await ada.keys('Escape')
  await expect.poll(() => timesReceived(sandbox, 'after the picker')).toBe(1)
})

test('a dialog that opens just as a message is typed in is not answered by it', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(bash('touch approved-by-mail'))
  const request = await ada.request()
  await ada.shows('❯ 1. Yes')
  // The worst case of that race: all that the engine can see still says idle, and the dialog is up.
  const text = '<iap from="owner" id="m_000000000000">\n1\n\ny\n'
  await ada.tmux('set-buffer', text, ';', 'paste-buffer', '-p', ';', 'send-keys', '-H', 'd')
  await ada.shows('m_000000000000')
  expect(await ada.requests()).toEqual([request])
  await sandbox.json(['deny', request.id])
  await expect.poll(() => timesReceived(sandbox, 'm_000000000000')).toBe(1)
  expect(existsSync(ada.file('approved-by-mail'))).toBe(false)
})

test('mail does not cut off a turn, and keeps its order', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(hold('busy'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  const id = await ada.send('first')
  await ada.send('second')
  await expect.poll(async () => (await ada.message(id)).reason).toContain('middle of a turn')
  expect(sandbox.model.held).toBe(1)
  sandbox.model.release()
  await expect
    .poll(() => sandbox.model.userTexts.join().match(/first|second/g))
    .toEqual(['first', 'second'])
})

test('a body is text, however it begins and ends', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const { sessionId } = await ada.row()
  const bodies = [
    '!touch bang',
    '/clear',
    'ends in a backslash \\',
    'ends in @READ',
    'x\x1b[201~\r!touch escaped\r',
  ]
  for (const body of bodies) await ada.tell(body)
  await expect.poll(() => sandbox.model.userTexts).toHaveLength(bodies.length)
  for (const body of bodies.slice(0, -1)) expect(timesReceived(sandbox, body)).toBe(1)
  expect(['bang', 'escaped'].filter((name) => existsSync(ada.file(name)))).toEqual([])
  expect(await ada.row()).toMatchObject({ sessionId })
})

test('a body file reads the same with a BOM, CRLF or UTF-16, up to the limit', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const file = join(sandbox.root, 'body.txt')
  const send = (content) => {
    writeFileSync(file, content)
    return ada.run('send', '--body-file', file)
  }
  await send('\ufeffcafé\r\nau lait\r\n')
  await send(Buffer.from('\ufeffcafé\r\nau lait\r\n', 'utf16le'))
  await expect.poll(() => timesReceived(sandbox, '<msg>café\nau lait</msg>')).toBe(2)

  const largest = 'seven c\n'.repeat(32 * 1024)
  expectRefusal(await send(`${largest}!`), /over 256 KB/)
  expectRefusal(await send(' \n'), /empty/)
  expectRefusal(await send(Buffer.from([0xe9, 0x00, 0xff])), /not UTF-8/)
  expectRefusal(await ada.run('send', '--body-file', '/dev/zero'), /over 256 KB/)
  expectRefusal(await ada.run('send', '--body-file', 'absent.txt'), /absent.txt.*does not exist/)
  expect((await send(largest)).code).toBe(0)
  await expect.poll(() => timesReceived(sandbox, largest.trimEnd())).toBe(1)
  expect(await sandbox.json(['mail'])).toHaveLength(3)
})

test('mail wakes a sleeping agent once, waits for a stopped one, and is never typed into a program', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const ada = await addClaude(sandbox, 'ada')
  await Promise.all(['one', 'two', 'three'].map((word) => ada.tell(`wake ${word}`)))
  await expect.poll(() => timesReceived(sandbox, 'wake')).toBe(3)
  expect(new Set(sandbox.model.turns.map(({ sessionId }) => sessionId)).size).toBe(1)

  await ada.do('stop')
  const id = await ada.send('while stopped')
  await engine.kill()
  await sandbox.serve()
  expect(await ada.message(id)).toMatchObject({ status: 'queued', reason: 'it is stopped' })
  expect(await ada.row()).toMatchObject({ state: 'stopped' })
  await ada.do('start')
  await expect.poll(() => timesReceived(sandbox, 'while stopped')).toBe(1)

  const shell = await started(addCommand(sandbox, 'shell', 'exec sh'))
  const note = await shell.send('touch typed')
  await shell.keys('echo still-$((1 + 1))', 'Enter')
  await shell.shows('still-2')
  expect(await shell.message(note)).toMatchObject({ status: 'queued' })
  expect(existsSync(shell.file('typed'))).toBe(false)
})

test('a message that comes while a peer is being put to sleep wakes it again', async ({
  sandbox,
}) => {
  // A process that ignores the polite signals keeps the sleep going for a while.
  const wrapper = join(sandbox.root, 'wrapper')
  const script = `(trap '' HUP TERM; exec sleep 600) &\nexec ${sandbox.env.MUSTER_CLAUDE_BIN} "$@"`
  writeFileSync(wrapper, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  await sandbox.serve({ env: { MUSTER_CLAUDE_BIN: wrapper } })
  const ada = await started(addClaude(sandbox, 'ada'))
  const { pid } = await ada.row()
  const sleeping = ada.run('sleep')
  await expect.poll(() => isAlive(pid), { intervals: [5] }).toBe(false)
  await ada.tell('just in time')
  expect((await sleeping).code).toBe(0)
})
