import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { MAX_PASTE_CHARS } from '#shared/pane'
import { Client } from '#shared/protocol/client'
import { MAX_CONNECTIONS_PER_CALLER, MAX_OPEN_CALLS, MAX_UNHEARD_CONNECTIONS } from './bounds'
import { Hub } from './hub'
import { connectToEngine } from './socket-link'
import { listenOnSocket } from './socket-server'
import { encodeFrame } from './wire'

const peer = 'p_0123456789ab'

async function served() {
  const dir = mkdtempSync(join(tmpdir(), 'muster-socket-'))
  const path = join(dir, 'sock')
  const hub = new Hub()
  hub.handle('peer.list', () => [])
  const identify = async ({ guest }) => (guest ? { role: 'guest', guest } : { role: 'owner' })
  const close = await listenOnSocket({ path, hub, credentials: { identify } })
  onTestFinished(() => {
    close()
    rmSync(dir, { recursive: true })
  })
  const home = { checkSockets() {}, engineSocket: path, runFile: (name) => join(dir, name) }
  return {
    path,
    hub,
    client: async () => new Client(await connectToEngine(home)),
    async socket(headers = {}) {
      const socket = new WebSocket(`ws+unix://${path}:/v1`, { headers })
      await once(socket, 'open')
      return socket
    },
  }
}

test('the largest paste is taken, and a larger frame fails in the words of the limit', async () => {
  const { hub, client } = await served()
  hub.handle('pane.paste', ({ text }) => text.length)
  const engine = await client()
  const text = '\x01'.repeat(MAX_PASTE_CHARS)
  expect(await engine.call('pane.paste', { peer, text })).toBe(MAX_PASTE_CHARS)
  await expect(engine.call('pane.paste', { peer, text: text + text })).rejects.toThrow(
    'A frame is limited to 32 MB.',
  )
})

test('a flood of quick calls is answered in order, and another client does not wait behind it', async () => {
  const { hub, client } = await served()
  const order = []
  hub.handle('prompt.version', ({ id }) => order.push(id))
  const [flooder, other] = [await client(), await client()]
  const ids = Array.from({ length: 2 * MAX_OPEN_CALLS }, (_, id) => id + 1)
  const flood = Promise.all(ids.map((id) => flooder.call('prompt.version', { id })))
  await other.call('peer.list', {})
  expect(order.length).toBeLessThan(500)
  await flood
  expect(order).toEqual(ids)
})

test('calls past the limit are refused until earlier ones end', async () => {
  const { hub, client } = await served()
  const { promise, resolve } = Promise.withResolvers()
  hub.handle('peer.start', () => promise)
  const engine = await client()
  const calls = Array.from({ length: MAX_OPEN_CALLS }, () => engine.call('peer.start', { peer }))
  await expect(engine.call('peer.list', {})).rejects.toThrow('limited to 2048 calls at once')
  resolve()
  await Promise.all(calls)
  expect(await engine.call('peer.list', {})).toEqual([])
})

test('keys that pile up hold their sender back, and none is lost when it closes', async () => {
  const { hub, socket, client } = await served()
  const { promise, resolve } = Promise.withResolvers()
  const typed = []
  hub.handleStream(({ data }) => typed.push(data[0]) && promise)
  const typist = await socket()
  const keys = Array.from({ length: 250 }, (_, key) => key)
  for (const key of keys)
    typist.send(encodeFrame({ type: 'input', peer, data: Buffer.alloc(65_536, key) }))
  typist.close()
  await expect.poll(() => typed.length).toBeGreaterThan(120)
  await (await client()).call('peer.list', {})
  expect(typed.length).toBeLessThan(130)
  resolve()
  await expect.poll(() => typed).toEqual(keys)
})

test('a subscriber that never reads is cut off, and one that does gets everything', async () => {
  const { hub, socket, client } = await served()
  const log = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  const connections = []
  hub.handle('fleet.subscribe', (_, connection) => {
    connections.push(connection)
    hub.subscribe(connection)
  })
  const deaf = await socket()
  deaf.send('{"type":"call","id":1,"name":"fleet.subscribe"}')
  await once(deaf, 'message')
  deaf.pause()
  const reader = await client()
  await reader.call('fleet.subscribe', {})
  for (let count = 0; count < 10; count++) {
    const heard = new Promise((resolve) => reader.on('notice', resolve))
    hub.broadcast('notice', { text: 'x'.repeat(2 ** 23) })
    await heard
  }
  expect(connections.map(({ gone }) => gone.aborted)).toEqual([true, false])
  expect(log.mock.calls).toEqual([[expect.stringContaining('limited to 64 MB')]])
})

test('of a flood of pings, the latest is answered and few others', async () => {
  const client = await (await served()).socket()
  const pongs = []
  client.on('pong', (data) => pongs.push(String(data)))
  for (let count = 1; count <= 2000; count++) client.ping(String(count))
  await expect.poll(() => pongs.at(-1)).toBe('2000')
  expect(pongs.length).toBeLessThan(500)
})

test("one caller's connections run out, and nobody else's", async () => {
  const { path, socket, client } = await served()
  const open = []
  while (open.length < MAX_CONNECTIONS_PER_CALLER) open.push(await socket({ guest: 'g' }))
  const excess = connect(path)
  excess.write('GET /v1 HTTP/1.1\r\nguest: g\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n')
  expect(await text(excess)).toMatch(/limited to 512 connections/)
  expect(await (await client()).call('peer.list', {})).toEqual([])
  open[0].close()
  await expect.poll(() => socket({ guest: 'g' }).then(Boolean, () => false)).toBe(true)
})

test('in a crowd of silent connections the oldest makes way', async () => {
  const { path, client } = await served()
  const crowd = []
  while (crowd.length <= MAX_UNHEARD_CONNECTIONS) {
    crowd.push(connect(path).on('error', () => {}))
    await once(crowd.at(-1), 'connect')
  }
  expect(await text(crowd[0])).toMatch(/Over 1024 connections/)
  expect(await (await client()).call('peer.list', {})).toEqual([])
  for (const socket of crowd) socket.destroy()
})
