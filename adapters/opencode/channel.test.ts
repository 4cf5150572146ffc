import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { Channel, HOST } from './channel'
import type { Listener } from './launch-files'

async function served(listener: Listener | null): Promise<{ channel: Channel; heard: unknown[] }> {
  const heard: unknown[] = []
  const server = createServer((request, response) => {
    heard.push(request.headers.authorization)
    response.end('true')
  })
  await once(server.listen(0, HOST), 'listening')
  onTestFinished(() => void server.close())
  const address = { port: (server.address() as AddressInfo).port, password: 'secret' }
  return { heard, channel: new Channel(address, () => listener, new AbortController().signal) }
}

test('the password goes to a port that OpenCode holds', async () => {
  const { channel, heard } = await served({ pid: process.pid })
  expect(await channel.get('/a', z.boolean())).toBe(true)
  expect(heard).toEqual([`Basic ${btoa('opencode:secret')}`])
})

test.each([
  ['before OpenCode has bound the port', null],
  ['after OpenCode has ended', { pid: spawnSync('true').pid }],
])('nothing is sent %s', async (_when, listener) => {
  const { channel, heard } = await served(listener)
  await expect(channel.post('/a')).rejects.toThrow(/not listening/)
  expect(heard).toEqual([])
})

test('an answer of another shape is named', async () => {
  const { channel } = await served({ pid: process.pid })
  await expect(channel.get('/a', z.string())).rejects.toThrow(/answer to \/a is not understood/)
})
