import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { WebSocket } from 'ws'
import { addClaude, addCommand, addRouter, expectRefusal, started } from '../cli/fleet'
import { call } from '../cli/protocol'
import { expect, test } from '../harness/test'
import { bash } from '../model'

const post = (origin, code, from = origin) =>
  fetch(`${origin}/pair`, {
    method: 'POST',
    headers: { origin: from },
    body: JSON.stringify({ code, name: code }),
  })

/** A paired client that does not hold back as the page does. */
async function device(sandbox, may) {
  const { link, code } = await sandbox.json(['device', 'pair', 'web', '--may', may])
  const { origin } = new URL(link)
  const { token } = await (await post(origin, code)).json()
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/socket`, ['muster.v1', token], {
    origin,
  })
  await once(socket, 'open')
  const type = (peer, keys) =>
    socket.send(Buffer.from(`${JSON.stringify({ type: 'input', peer })}\n${keys}`))
  return {
    origin,
    token,
    name: code,
    socket,
    type,
    call: (name, params) => call(socket, name, params),
  }
}

const forbidden = { type: 'error', code: 'forbidden' }

test('viewing, approving and typing are granted apart, and nothing else can be', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const [ada, web, cat] = await Promise.all([
    started(addClaude(sandbox, 'ada')),
    addRouter(sandbox, 'web', ['--option', 'listen=0']),
    started(addCommand(sandbox, 'cat', 'stty raw -echo; exec cat > typed # a-secret-argument')),
  ])
  await ada.tell(bash('touch made.txt'))
  const { id } = await ada.request()
  const [viewer, typist, judge] = [
    await device(sandbox, 'view'),
    await device(sandbox, 'type'),
    await device(sandbox, 'approve'),
  ]
  const allow = { id, decision: { verdict: 'allow' }, surface: 'window' }

  for (const one of [viewer, typist])
    expect(await one.call('approval.decide', allow)).toMatchObject(forbidden)
  for (const one of [typist, judge])
    expect(await one.call('pane.screen', { peer: ada.id })).toMatchObject(forbidden)
  for (const one of [viewer, judge]) {
    one.type(cat.id, 'no')
    expect(await one.call('mail.send', { to: ['ada'], body: 'Hi' })).toMatchObject(forbidden)
  }
  expect((await viewer.call('pane.screen', { peer: ada.id })).value).toContain('touch made.txt')
  expect(
    await viewer.call('pane.claimSize', { watch: 1, size: { cols: 80, rows: 24 }, rank: 'focus' }),
  ).toMatchObject(forbidden)
  expect(
    await typist.call('mail.send', { to: ['ada'], body: 'Hi', attachments: ['/etc/passwd'] }),
  ).toMatchObject(forbidden)

  // Enter in the pane would be a yes.
  typist.type(ada.id, '\r')
  expect(await typist.call('pane.paste', { peer: ada.id, text: '1' })).toMatchObject(forbidden)
  // Ctrl+C would end the router, and with it this connection.
  const { pid } = await web.row()
  typist.type(web.id, '\x03')
  expect(await typist.call('pane.paste', { peer: web.id, text: 'x' })).toMatchObject(forbidden)
  typist.type(cat.id, 'yes')
  await expect.poll(() => readFileSync(cat.file('typed'), 'utf8')).toBe('yes')
  expect(await ada.requests()).toHaveLength(1)
  expect(await web.row()).toMatchObject({ pid })
  const { payload } = await typist.call('fleet.subscribe', {})
  expect(payload.approvals).toEqual([])
  expect(JSON.stringify(payload)).not.toContain('a-secret-argument')

  expect(existsSync(ada.file('made.txt'))).toBe(false)
  await judge.call('approval.decide', allow)
  await expect.poll(() => existsSync(ada.file('made.txt'))).toBe(true)
  expect((await sandbox.muster(['audit'])).stdout).toContain(
    `allowed on ${judge.name}, through the router web`,
  )

  // What is taken from the router is taken from its devices, at once.
  await Promise.all([once(viewer.socket, 'close'), web.do('set', '--may', 'approve')])
  expect((await sandbox.json(['device'])).map(({ powers }) => powers)).toEqual([
    [],
    [],
    ['approve'],
  ])
  expectRefusal(
    await sandbox.muster(['device', 'pair', 'web', '--may', 'type']),
    /web itself may not type/,
  )

  const folder = join(sandbox.musterHome, 'devices')
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))
  expect([...stored, await web.screen()].join()).not.toContain(judge.token)
  await web.do('rm')
  expect(readdirSync(folder)).toEqual([])
})

test('pairing is limited in its origin and its attempts', async ({ sandbox }) => {
  await sandbox.serve()
  const web = await addRouter(sandbox, 'web', ['--option', 'listen=0'])
  const { stdout } = await sandbox.muster(['device', 'pair', 'web'])
  expect(stdout).toMatch(/█▀▀▀▀▀█|▄▄▄▄▄/)
  const [, origin, code] = /open (\S+)\/#pair=(\w+)/.exec(stdout)
  expect((await post(origin, code, 'http://elsewhere.test')).status).toBe(403)
  const guesses = await Promise.all(
    Array.from({ length: 15 }, (_, count) => post(origin, `WRONG${count}`)),
  )
  expect(guesses.map(({ status }) => status).sort()).toEqual([
    ...Array(10).fill(403),
    ...Array(5).fill(429),
  ])
  expect((await post(origin, code)).status).toBe(429)
  expect(await sandbox.json(['device'])).toEqual([])
  await web.shows('Too many wrong attempts')
  expect((await fetch(`${origin}/..%2fcli.js`)).status).toBe(404)

  const taken = await sandbox.muster([
    'add',
    'second',
    '--runtime',
    'web',
    '--option',
    `listen=${new URL(origin).host}`,
  ])
  expectRefusal(taken, /Cannot listen on .* it is in use/)
})
