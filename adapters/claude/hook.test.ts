import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { listSpool } from './spool'

const HANG = { timeout: 20_000 }

/** Runs the hook in a shell whose `printf` fails on a file, as on a full disk, while `full` exists. */
const FILLABLE = `printf() {
  if [ -e full ] && [ -f /dev/fd/1 ]; then return 1; fi
  command printf "$@"
}
. "$0"`

function launch() {
  const dir = mkdtempSync(join(tmpdir(), "muster-it's-"))
  onTestFinished(() => rmSync(dir, { recursive: true, maxRetries: 3 }))
  for (const name of ['events', 'asks']) mkdirSync(join(dir, name))
  writeFileSync(join(dir, 'credential'), 'Authorization: Bearer secret\n')
  return {
    dir,
    fill: () => writeFileSync(join(dir, 'full'), ''),
    makeRoom: () => rmSync(join(dir, 'full')),
    spooled: (folder) => listSpool(join(dir, folder)).map(({ path }) => readFileSync(path, 'utf8')),
    /** Gives its output once it has let go of that, which is when Claude goes on. */
    async run(input, ...args) {
      const script = join(import.meta.dirname, 'hook.sh')
      const child = spawn('/bin/sh', ['-c', FILLABLE, script, dir, ...args], { env: {} })
      onTestFinished(() => void child.kill())
      child.stdin.end(input)
      const [output] = await Promise.all([text(child.stdout), once(child, 'close')])
      return output
    },
  }
}

test('an event is kept byte for byte', async () => {
  const peer = launch()
  const event = JSON.stringify({ prompt: `%s \\n $(x) \`y\` é漢 ${'z'.repeat(300_000)}` })
  expect(await peer.run(event, 'event')).toBe('')
  expect(peer.spooled('events')).toEqual([event])
})

test('on a full disk Claude goes on, and its events come in order once there is room', async () => {
  const peer = launch()
  peer.fill()
  for (const event of ['first', 'second']) {
    await peer.run(event, 'event')
    // Files' times are as coarse as the kernel's tick.
    await new Promise((resolve) => setTimeout(resolve, 20))
  }
  expect(peer.spooled('events')).toEqual([])
  peer.makeRoom()
  await peer.run('third', 'event')
  expect(peer.spooled('events')[0] ?? 'first').toBe('first')
  await expect.poll(() => peer.spooled('events'), HANG).toEqual(['first', 'second', 'third'])
  await expect.poll(() => readdirSync(join(peer.dir, 'events')), HANG).toHaveLength(3)
})

test('a request waits for room, and its decision needs none and is never printed in part', async () => {
  const peer = launch()
  const socket = join(peer.dir, 'sock')
  let tries = 0
  const server = createServer((_, response) => {
    peer.fill()
    response.writeHead(200, { 'content-length': 5 })
    if (++tries === 1) response.write('de', () => response.destroy())
    else response.end('allow')
  }).listen(socket)
  onTestFinished(() => void server.close())
  peer.fill()
  const reply = peer.run('request', 'ask', 'curl', socket, 'http://muster/')
  const marked = () => readdirSync(join(peer.dir, 'asks')).some((name) => name.endsWith('.late'))
  await expect.poll(marked, HANG).toBe(true)
  peer.makeRoom()
  await expect.poll(() => peer.spooled('asks'), HANG).toEqual(['request'])
  expect(await reply).toBe('allow')
  expect(readdirSync(join(peer.dir, 'asks'))).toEqual([])
})
