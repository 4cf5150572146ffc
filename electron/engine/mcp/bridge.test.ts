import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { bridgeCommand, installBridge } from './bridge'

async function bridgeTo(handle) {
  const dir = mkdtempSync(join(tmpdir(), 'mcp '))
  const socket = join(dir, 'sock')
  const server = createServer(async (request, response) =>
    handle({ headers: request.headers, body: await text(request) }, response),
  ).listen(socket)
  const offered = { seated: false, schedules: false, jobs: false }
  await installBridge({ dir, config: { review: null }, hooks: { token: 'secret' } }, offered)
  const { argv } = bridgeCommand(dir, 'curl', socket)
  const child = spawn(argv[0], argv.slice(1), { env: {} })
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  onTestFinished(() => {
    child.kill()
    server.close()
    rmSync(dir, { recursive: true })
  })
  return {
    write: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
    read: async () => JSON.parse((await lines.next()).value),
  }
}

test('a call that the engine dropped is made again under the same key, byte for byte', async () => {
  const seen = []
  const bridge = await bridgeTo((request, response) => {
    if (seen.push(request) === 1) response.destroy()
    else response.end(request.body)
  })
  const call = {
    id: 1,
    method: 'tools/call',
    text: `  é漢 \\n \n %s $(x) \`y\` ${'z'.repeat(300_000)}`,
  }
  bridge.write(call)
  bridge.write({ id: 2 })
  expect([await bridge.read(), await bridge.read()]).toEqual([call, { id: 2 }])
  const [first, again, next] = seen.map(({ headers }) => headers['idempotency-key'])
  expect(again).toBe(first)
  expect(next).not.toBe(first)
  expect(seen[0].headers.authorization).toBe('Bearer secret')
})

test('a refusal answers the request wherever its id stands, and never a notification', async () => {
  const bridge = await bridgeTo((_, response) => response.writeHead(403).end())
  const params = { arguments: { id: 9 } }
  bridge.write({ jsonrpc: '2.0', method: 'notifications/initialized', params })
  bridge.write({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })
  bridge.write({ method: 'tools/call', params, jsonrpc: '2.0', id: 'two' })
  const error = { message: expect.stringContaining('launch has ended') }
  expect([await bridge.read(), await bridge.read()]).toMatchObject([
    { id: 1, error },
    { id: 'two', error },
  ])
})

test('the handshake needs no engine', async () => {
  const bridge = await bridgeTo((_, response) => response.destroy())
  bridge.write({ jsonrpc: '2.0', id: 0, method: 'initialize', params: {} })
  bridge.write({ jsonrpc: '2.0', method: 'notifications/initialized' })
  bridge.write({ jsonrpc: '2.0', id: 1, method: 'tools/list' })
  expect(await bridge.read()).toMatchObject({ id: 0, result: { serverInfo: { name: 'muster' } } })
  const { result } = await bridge.read()
  expect(result.tools.map(({ name }) => name)).toEqual([
    'send_to_peer',
    'list_peers',
    'read_mail',
    'control_peer',
  ])
})
