import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { createServer } from 'node:http'
import { connect as connectRaw } from 'node:net'
import { join } from 'node:path'
import { WebSocketServer } from 'ws'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { say } from '../model'
import { addClaude, addCommand, addPeer, expectRefusal, started } from './fleet'
import { call, connect, socketOf } from './protocol'

const MB = 2 ** 20
const MEGABYTE = Buffer.alloc(MB, 'x')

/** The most memory that the process has had, in MB. Only Linux keeps that, so elsewhere its present. */
function peakOf(pid) {
  if (process.platform !== 'linux') return execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`]) / 1024
  return /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024
}

const owner = (sandbox) =>
  connect(sandbox, {
    authorization: `Bearer ${readFileSync(join(sandbox.musterHome, 'run', 'owner.token'), 'utf8')}`,
  })

const closing = (socket) =>
  new Promise((resolve) => socket.once('close', (code, reason) => resolve(`${code} ${reason}`)))

/** Writes the piece again and again, as fast as it is taken, until the stream ends. */
function pour(stream, piece) {
  const more = () => {
    while (stream.writable && !stream.destroyed && stream.write(piece));
  }
  stream.on('error', () => {}).on('drain', more)
  more()
}

/** All that the engine says before it hangs up. */
function raw(sandbox, head, endless) {
  const socket = connectRaw(socketOf(sandbox)).on('error', () => {})
  let answer = ''
  socket.on('data', (chunk) => {
    answer += chunk
  })
  socket.write(head)
  if (endless) pour(socket, endless)
  return new Promise((resolve) => socket.once('close', () => resolve(answer)))
}

/** Sends the calls in one go, and gives their answers. */
function flood(socket, count, name, paramsOf) {
  const answers = []
  for (let id = 0; id < count; id++)
    socket.send(JSON.stringify({ type: 'call', id, name, params: paramsOf(id) }))
  return new Promise((resolve) =>
    socket.on('message', (data, binary) => {
      if (!binary && answers.push(JSON.parse(data)) === count) resolve(answers)
    }),
  )
}

test('the socket refuses what is too large, endless or silent, and serves the others meanwhile', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const silent = raw(sandbox, '')
  const peer = await started(
    addCommand(sandbox, 'cat', 'echo "$MUSTER_PEER_TOKEN" >token; echo ready; exec cat'),
  )
  await peer.shows('ready')
  const token = readFileSync(peer.file('token'), 'utf8').trim()
  const post = (path, header) =>
    `POST ${path} HTTP/1.1\r\nHost: muster\r\nAuthorization: Bearer ${token}\r\n${header}\r\n\r\n`
  const unfinished = raw(sandbox, `${post('/v1/mcp', 'Content-Length: 9')}{`)
  const bystander = await owner(sandbox)
  const before = peakOf(engine.pid)

  const refused = async (send) => {
    const socket = await owner(sandbox)
    send(socket)
    return closing(socket)
  }
  const chunk = Buffer.concat([Buffer.from('100000\r\n'), MEGABYTE, Buffer.from('\r\n')])
  const ids = Array(60_000).fill(1)
  const endless = Promise.all([
    refused((socket) => socket.send(Buffer.alloc(32 * MB + 1))),
    refused((socket) => {
      for (let count = 0; count < 40; count++) socket.send(MEGABYTE, { fin: false })
    }),
    refused((socket) => {
      for (let count = 0; count < 17_000; count++) socket.send('', { fin: false })
    }),
    refused((socket) => socket.send('['.repeat(MB))),
    refused((socket) =>
      socket.send(JSON.stringify({ type: 'call', id: 1, name: 'mail.markRead', params: { ids } })),
    ),
    raw(sandbox, 'GET /v1 HTTP/1.1\r\nX: ', MEGABYTE),
    raw(sandbox, post('/v1/mcp', 'Transfer-Encoding: chunked'), chunk),
    raw(sandbox, post('/v1/hook/1.1', `Content-Length: ${2 ** 40}`), MEGABYTE),
    raw(sandbox, 'POST /v1/mcp HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n', chunk),
  ])
  expect(await call(bystander, 'peer.list', {})).toMatchObject({ value: [{ name: 'cat' }] })
  expect(await endless).toEqual([
    '1009 A frame is limited to 32 MB.',
    '1009 A frame is limited to 32 MB.',
    '1008 A frame is limited to 16384 fragments.',
    '1007 That is not a frame. Its JSON is nested over 500 deep.',
    '1007 That is not a frame. Its JSON has over 50000 values.',
    expect.stringMatching(/^HTTP\/1.1 431 .*The headers are over 16 KB\.$/s),
    expect.stringMatching(/^HTTP\/1.1 413 .*The call is over 4 MB\.$/s),
    expect.stringMatching(/^HTTP\/1.1 413 .*The call is over 4 MB\.$/s),
    expect.stringMatching(/^HTTP\/1.1 403 /),
  ])

  // The bridge's curl takes the early answer for a refusal, and not for a lost engine.
  const curl = ['-sf', '--noproxy', '*', '--unix-socket', socketOf(sandbox), '-H', 'Expect:']
  const args = [
    ...curl,
    '-H',
    `Authorization: Bearer ${token}`,
    '--data-binary',
    '@-',
    'http://muster/v1/mcp',
  ]
  expect((await sandbox.run('curl', args, { input: Buffer.alloc(20 * MB, 'x') })).code).toBe(22)
  const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`.padEnd(4 * MB)
  expect(JSON.parse((await sandbox.run('curl', args, { input: ping })).stdout).result).toEqual({})

  expectRefusal(
    await sandbox.run('sh', ['-c', `yes | node ${sandbox.cli} send cat`]),
    /over 256 KB/,
  )

  const watches = await flood(await owner(sandbox), 500, 'pane.watch', (watch) => ({
    watch,
    peer: peer.id,
    history: 0,
  }))
  expect(watches.filter(({ type }) => type === 'result')).toHaveLength(32)
  expect(watches.at(-1).message).toMatch(/limited to 32 watches/)

  // A gigabyte of answers is owed to a client that reads none for now. It loses none.
  const path = join(sandbox.musterHome, 'library', 'long.md')
  const draft = { path, text: 'x'.repeat(MB / 4), base: null }
  expect(await call(bystander, 'prompt.saveDraft', draft)).toMatchObject({ type: 'result' })
  const deaf = await owner(sandbox)
  deaf.pause()
  for (let id = 0; id < 4000; id++)
    deaf.send(JSON.stringify({ type: 'call', id, name: 'prompt.drafts' }))

  for (const answer of await Promise.all([silent, unfinished]))
    expect(answer).toMatch(/^HTTP\/1.1 408 .*No whole request came within 10 seconds\.$/s)
  await peer.keys('still-here', 'Enter')
  expect((await call(bystander, 'pane.screen', { peer: peer.id })).type).toBe('result')
  expect(peakOf(engine.pid) - before).toBeLessThan(200)

  let answers = 0
  deaf.on('message', () => ++answers === 400 && deaf.terminate()).resume()
  await closing(deaf)
  expect(answers).toBeGreaterThanOrEqual(400)
  await peer.shows('still-here')
})

test('a control client that says too much is replaced, and its pane goes on', async ({
  sandbox,
}) => {
  const bin = join(sandbox.root, 'garbling')
  const [flag, begin] = [join(bin, 'garble'), "printf '%%begin 1 1 0\\n'"]
  const real = (await sandbox.run('sh', ['-c', 'command -v tmux'])).stdout.trim()
  mkdirSync(bin)
  writeFileSync(
    join(bin, 'tmux'),
    `#!/bin/sh
case " $* " in *" -C "*) /bin/mv ${flag} ${flag}.taken 2>/dev/null && . ${flag}.taken ;; esac
exec ${real} "$@"`,
    { mode: 0o755 },
  )
  const engine = await sandbox.serve({ env: { PATH: `${bin}:${sandbox.env.PATH}` } })
  const before = peakOf(engine.pid)
  for (const [name, script, words] of [
    ['line', 'exec /bin/cat /dev/zero', 'tmux sent a line of over 4 MB.'],
    ['rows', `${begin}; exec /usr/bin/yes ''`, 'tmux sent a reply of over 200000 lines.'],
    ['block', `${begin}; exec /bin/cat /dev/zero`, 'tmux sent a reply of over 256 MB.'],
  ]) {
    const peer = await started(addCommand(sandbox, name, 'echo drawn; exec cat'))
    writeFileSync(flag, script)
    const socket = await owner(sandbox)
    let seen = ''
    socket.on('message', (data) => {
      seen += data
    })
    await call(socket, 'pane.watch', { watch: 1, peer: peer.id, history: 0 })
    await expect.poll(() => sandbox.engineOutput()).toContain(words)
    await expect.poll(() => seen).toContain('drawn')
    expect(peakOf(engine.pid) - before).toBeLessThan(name === 'block' ? 450 : 150)
    socket.close()
  }
})

test(
  "an endless line in Claude's spool or transcript costs only itself",
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const engine = await sandbox.serve()
    const ada = await started(addClaude(sandbox, 'ada'))
    const says = (text) =>
      expect.poll(() => ada.do('history')).toContainEqual(expect.objectContaining({ text }))
    await ada.tell(say('Before.'))
    await says('Before.')
    const before = peakOf(engine.pid)

    // These files are sparse, so they take no room on the disk.
    const [hidden, event] = ['.1.1', '1.1'].map((name) => join(ada.launchDir, 'events', name))
    writeFileSync(hidden, '{"prompt":"')
    truncateSync(hidden, 450 * MB)
    renameSync(hidden, event)
    await expect.poll(() => sandbox.engineOutput()).toContain('1.1 is over 100 MB.')
    await expect.poll(() => existsSync(event)).toBe(false)

    const found = await sandbox.run('find', [
      sandbox.claudeConfigDir,
      '-name',
      `${(await ada.row()).sessionId}.jsonl`,
    ])
    const transcript = found.stdout.trim()
    truncateSync(transcript, statSync(transcript).size + 450 * MB)
    appendFileSync(transcript, '\n')
    await ada.tell(say('After.'))
    await says('After.')
    await says('A line of the transcript is left out. It is over 100 MB.')
    expect(peakOf(engine.pid) - before).toBeLessThan(100)
  },
)

/** Each puts a server that never ends its message where the next engine looks for the agent's. */
const BABBLERS = {
  async codex(launchDir, server, socket) {
    new WebSocketServer({ server }).on('connection', (client) => {
      const more = (error) => error || client.send(MEGABYTE, { fin: false }, more)
      client.on('error', () => {})
      more()
    })
    rmSync(socket, { force: true })
    await once(server.listen(socket), 'listening')
    return [join(launchDir, 'codex.json'), { socket }]
  },
  async opencode(launchDir, server) {
    server.on('request', (_, response) => pour(response, MEGABYTE))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return [join(launchDir, 'channel.json'), { port: server.address().port }]
  },
}

for (const [runtime, babble] of Object.entries(BABBLERS)) {
  test(
    `an endless message from ${runtime} is refused, and the peer says so`,
    IN_LONG_RUN,
    async ({ sandbox }) => {
      const first = await sandbox.serve()
      const ada = await started(
        addPeer(sandbox, 'ada', sandbox.repo('ada'), ['--runtime', runtime, '--trust']),
      )
      const usual = peakOf(first.pid)
      await first.stop()
      const server = createServer()
      const [file, address] = await babble(ada.launchDir, server, join(sandbox.root, 'babble'))
      const notes = readFileSync(file, 'utf8')
      writeFileSync(file, JSON.stringify({ ...JSON.parse(notes), ...address }))
      const second = await sandbox.serve()
      await ada.becomes({ detail: expect.stringContaining('is over 100 MB.') })
      expect(await callEngine(sandbox, 'pane.screen', { peer: ada.id })).not.toBe('')
      expect(peakOf(second.pid) - usual).toBeLessThan(400)
      await second.stop()
      server.close().closeAllConnections()

      writeFileSync(file, notes)
      await sandbox.serve()
      await ada.tell(say('Back.'))
    },
  )
}
