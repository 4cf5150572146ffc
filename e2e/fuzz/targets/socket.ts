import assert from 'node:assert/strict'
import { connect } from 'node:net'
import { join } from 'node:path'
import { commands, isCommandName } from '#shared/protocol/commands'
import { ClientFrame, type EngineFrame } from '#shared/protocol/frames'
import { Refusal } from '#shared/refusal'
import type { Core } from '../../../electron/engine/core'
import { Home } from '../../../electron/engine/home'
import { serveMcp } from '../../../electron/engine/mcp/calls'
import { Hub } from '../../../electron/engine/server/hub'
import { listenOnSocket } from '../../../electron/engine/server/socket-server'
import { decodeClientFrame, decodeFrame, encodeFrame } from '../../../electron/engine/server/wire'
import type { Dice } from '../dice'
import { distort, mutate, mutateJson } from '../mutate'
import { once, type Target } from '../target'

const peer = 'p_0123456789ab'
const WORDS = ['{', '}', '[', '"', ',', '\n', '/', '@', '-', '../', '*', ' ']
const rule = { effect: 'allow', scope: { type: 'fleet' }, match: { type: 'path', pattern: 'a/*' } }
const FRAMES = [
  ...Object.entries({
    'mail.send': {
      to: ['ada', '@all'],
      body: 'Hello there',
      topic: 'A topic',
      attachments: ['/a'],
    },
    'mail.markRead': { ids: ['m_1'] },
    'peer.add': { name: 'ada', runtime: 'claude', cwd: '/a', args: ['-v'], model: 'a-model' },
    'pane.watch': { watch: 1, peer, history: 10 },
    'rule.add': { rules: [rule] },
    'settings.update': { binaries: { claude: '/bin/claude' } },
    'approval.decide': { id: 'a_1', decision: { verdict: 'deny', reason: 'Not that one' } },
  }).map(([name, params]) => ({ type: 'call', id: 1, name, params })),
  { type: 'ack', watch: 1, bytes: 5 },
  { type: 'input', peer },
].map((frame) => JSON.stringify(frame))

/** A hub whose every handler only notes that it was reached. */
function recordingHub(reached: string[]): Hub {
  const hub = new Hub()
  for (const name of Object.keys(commands).filter(isCommandName))
    hub.handle(name, () => {
      reached.push(name)
      return []
    })
  hub.handleStream(({ type }) => reached.push(type))
  return hub
}

export const frames: Target = {
  generate(dice, large) {
    const frame = dice.pick(FRAMES)
    if (dice.oneIn(4)) return distort(dice, frame, WORDS, large)
    return mutateJson(dice, frame, WORDS, large) + (dice.oneIn(4) ? '\nkeys' : '')
  },
  async check(input, dice) {
    const carried = { type: 'input', peer: String(input), data: new Uint8Array(input) }
    assert.deepEqual(decodeFrame(Buffer.from(encodeFrame(carried)), true), carried)
    let frame: unknown
    try {
      frame = decodeClientFrame(input, input.includes('\n'))
    } catch (error) {
      return assert.ok(error instanceof SyntaxError || error instanceof Refusal, String(error))
    }
    const reached: string[] = []
    const answers: EngineFrame[] = []
    const caller = dice.oneIn(2) ? ({ role: 'owner' } as const) : ({ role: 'peer', peer } as const)
    await recordingHub(reached)
      .open(caller, (answer) => answers.push(answer))
      .receive(frame)
    assert.equal(answers.length, ClientFrame.safeParse(frame).data?.type === 'call' ? 1 : 0)
    for (const answer of answers) assert.notEqual('code' in answer && answer.code, 'failed')
    for (const name of caller.role === 'owner' ? [] : reached)
      assert.ok(
        isCommandName(name) && commands[name].callers.includes('peer'),
        `a peer got ${name}`,
      )
  },
}

const TOKEN = 'Bearer the-one-credential'
const UPGRADE = [
  'GET /v1 HTTP/1.1',
  'Host: muster',
  `Authorization: ${TOKEN}`,
  'Connection: Upgrade',
  'Upgrade: websocket',
  'Sec-WebSocket-Version: 13',
  `Sec-WebSocket-Key: ${'A'.repeat(22)}==`,
  '\r\n',
].join('\r\n')
// biome-ignore format: a table of short words
const HTTP_WORDS = [
  '\r\n', '\r\n\r\n', 'Content-Length: 9\r\n', 'Transfer-Encoding: chunked\r\n', '1\r\na\r\n',
  'Expect: 100-continue\r\n', 'CONNECT ', ': ', '\x89\x80\0\0\0\0', '\x01\x80\0\0\0\0', '\xff',
]

function post(path: string, body: string, chunked: boolean): string {
  const head = `POST ${path} HTTP/1.1\r\nHost: muster\r\nAuthorization: ${TOKEN}\r\n`
  if (!chunked) return `${head}Content-Length: ${body.length}\r\n\r\n${body}`
  return `${head}Transfer-Encoding: chunked\r\n\r\n${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`
}

/** A client's text message under 64 KB, in Latin-1, with a mask of zeros. */
function message(text: string): string {
  const { length } = text
  const size = length < 126 ? [0x80 | length] : [0xfe, length >> 8, length & 0xff]
  return `\x81${String.fromCharCode(...size)}\0\0\0\0${text}`
}

const server = once(async (dir) => {
  const reached: string[] = []
  const path = join(dir, 'sock')
  await listenOnSocket({
    path,
    hub: recordingHub(reached),
    credentials: {
      async identify({ authorization }) {
        if (authorization === TOKEN) return { role: 'peer', peer }
        throw new Refusal('forbidden', 'No.')
      },
    },
    serveHook: async (_, hook) => `hook ${reached.push('hook') && hook}.`,
    serveMcp: async ({ line }) => `mcp ${reached.push('mcp') && line}.`,
  })
  return { path, reached }
})

/** Writes the bytes in pieces. Gives the answer once it has `awaited`, or else the connection ends. */
function exchange(path: string, bytes: Buffer, dice: Dice, awaited?: string): Promise<string> {
  return new Promise((resolve) => {
    const client = connect(path).on('error', () => {})
    let answer = ''
    client.on('data', (chunk) => {
      answer += chunk.toString('latin1')
      if (awaited && answer.includes(awaited)) client.destroy()
    })
    client.on('end', () => client.destroy()).on('close', () => resolve(answer))
    const pieces = dice.split(bytes, 10)
    const next = (): void => {
      const piece = pieces.shift()
      if (piece) client.write(piece, () => setImmediate(next))
      // To hang up at once would end the connection before most of it is looked at.
      else if (!awaited) setTimeout(() => client.end(), 1)
    }
    next()
  })
}

export const socket: Target = {
  generate(dice, large) {
    const text = dice.pick([
      UPGRADE + dice.some(4, () => message(dice.pick(FRAMES))).join(''),
      post(dice.pick(['/v1/mcp', '/v1/hook/1.1']), dice.pick(FRAMES), dice.oneIn(2)),
    ])
    return Buffer.from(distort(dice, text, HTTP_WORDS, large), 'latin1')
  },
  async check(input, dice, dir) {
    const { path, reached } = await server(dir)
    reached.length = 0
    const answer = await exchange(path, input, dice)
    assert.match(answer, /^$|^HTTP\/1\.1 \d{3} /)
    assert.ok(!reached.includes('peer.add') && !reached.includes('input'))
    if (!input.includes(TOKEN))
      assert.ok(!/^HTTP\S+ (101|200)/.test(answer), 'a stranger is served')

    // Whatever that was, the next clients are served, however their bytes are cut.
    const body = input.subarray(0, 300).toString('hex')
    const request = Buffer.from(post('/v1/mcp', `${body}!`, dice.oneIn(2)))
    assert.ok((await exchange(path, request, dice, '!.')).endsWith(`\r\n\r\nmcp ${body}!.`))
    const call = message('{"type":"call","id":7,"name":"peer.list"}')
    const result = '{"type":"result","id":7,"value":[]}'
    assert.ok(
      (await exchange(path, Buffer.from(UPGRADE + call, 'latin1'), dice, result)).endsWith(result),
    )
  },
}

const REQUESTS = [
  [
    'initialize',
    { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'a', version: '1' } },
  ],
  ['tools/list', { cursor: 'a' }],
  ['ping', { _meta: { progressToken: 1 } }],
  [
    'tools/call',
    {
      name: 'send_to_peer',
      arguments: { personality: 'ada', message: 'Hello there', attachments: ['a'] },
    },
  ],
  ['tools/call', { name: 'read_mail', arguments: { limit: 5 } }],
  ['tools/call', { name: 'list_peers', arguments: {} }],
].map(([method, params]) => JSON.stringify({ jsonrpc: '2.0', id: 3, method, params }))

export const mcp: Target = {
  generate: (dice, large) =>
    !large && dice.oneIn(5)
      ? mutate(dice, dice.pick(REQUESTS), WORDS)
      : mutateJson(dice, dice.pick(REQUESTS), WORDS, large),
  async check(input) {
    const reached: string[] = []
    const fleet = {
      get: () => ({ config: { cwd: '/none' } }),
      all: () => [],
    } as unknown as Core['fleet']
    const call = { peer, line: String(input), key: undefined }
    const answer = await serveMcp(
      { hub: recordingHub(reached), fleet, home: new Home('/none') },
      call,
    ).catch((error: unknown) =>
      assert.match(String(error instanceof Refusal || error), /^true|^SyntaxError|^\[|^ZodError/),
    )
    for (const name of reached) assert.match(name, /^(mail\.|peer\.list)/)
    if (!answer) return assert.deepEqual(reached, [], 'it acts and gives no answer')
    assert.ok(!answer.includes('\n'), 'the bridge would pass on two lines')
    assert.equal(JSON.parse(answer).id, JSON.parse(call.line).id)
  },
}
