import assert from 'node:assert/strict'
import { once as onceOn } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { WebSocketServer } from 'ws'
import { toCard } from '#adapters/codex/asks'
import { Channel as CodexChannel } from '#adapters/codex/channel'
import { PermissionRequest, QuestionRequest, ServerEvent } from '#adapters/opencode/api'
import { permissionAsk } from '#adapters/opencode/asks'
import { HOST, Channel as OpenCodeChannel } from '#adapters/opencode/channel'
import { questionAsk } from '#adapters/opencode/questions'
import { Turn } from '#adapters/opencode/turn'
import { Ask } from '#shared/approval'
import { parseJson } from '#shared/json'
import { Refusal } from '#shared/refusal'
import type { Dice } from '../dice'
import { mutate, mutateJson } from '../mutate'
import { once, type Target } from '../target'

const WORDS = ['\u2028', '\n', '@@ -1 +1 @@\n', '--- ', '+++ ', '-', '/', 'a/', '  ', 'data:', '"']

/** One message to a line. */
function messages(dice: Dice, samples: object[], large: boolean): string {
  const lines = dice.some(large ? 2 : 8, () => {
    const json = JSON.stringify(dice.pick(samples))
    return !large && dice.oneIn(10)
      ? mutate(dice, json, WORDS)
      : mutateJson(dice, json, WORDS, large)
  })
  return lines.join('\n')
}

const about = { threadId: 't', turnId: 'u', itemId: 'i' }
const changes = [{ path: '/none/a', kind: { type: 'update' }, diff: '@@ -1 +1 @@\n-a\n+b\n' }]
const patch = { type: 'fileChange', id: 'i', status: 'inProgress', changes }
const options = [{ label: 'This', description: 'The first' }]
const form = { type: 'object', properties: { size: { type: 'string', enum: ['S', 'L'] } } }
const CODEX = [
  ...Object.entries({
    'item/commandExecution/requestApproval': { command: 'npm test', cwd: '/none', reason: 'Why' },
    'item/fileChange/requestApproval': { reason: 'Why', grantRoot: null },
    'item/permissions/requestApproval': {
      cwd: '/none',
      permissions: { network: { enabled: true } },
    },
    'item/tool/requestUserInput': {
      questions: [{ id: 'q', header: 'H', question: 'Which?', options }],
    },
    'mcpServer/elicitation/request': {
      serverName: 'db',
      mode: 'form',
      message: 'Which?',
      requestedSchema: form,
    },
  }).map(([method, params]) => ({ id: 'r', method, params: { ...about, ...params } })),
  { method: 'item/started', params: { ...about, item: patch } },
  {
    method: 'turn/completed',
    params: { ...about, turn: { id: 'u', status: 'done', items: [patch] } },
  },
  { method: 'error', params: { ...about, error: { message: 'Too many' }, willRetry: true } },
  { id: 'other', result: { data: ['t'] } },
]

/** Says the lines that a call gives it, and then answers the call. */
const appServer = once(async (dir) => {
  const server = createServer()
  new WebSocketServer({ server }).on('connection', (client) =>
    client
      .on('error', () => {})
      .on('message', (data) => {
        const { id, params } = JSON.parse(String(data))
        for (const line of params?.lines ?? []) {
          client.send(line.slice(0, params.cut), { fin: false })
          client.send(line.slice(params.cut))
        }
        if (id) client.send(JSON.stringify({ id, result: 'answered' }))
      }),
  )
  await onceOn(server.listen(join(dir, 'sock')), 'listening')
  return join(dir, 'sock')
})

export const codexRpc: Target = {
  generate: (dice, large) => messages(dice, CODEX, large),
  async check(input, dice, dir) {
    const channel = new CodexChannel(await appServer(dir))
    const around: Parameters<typeof toCard>[1] = { cwd: '/none', subagent: null, items: [] }
    channel.on('notification', ({ params }) => {
      if ('item' in params && params.item && 'status' in params.item) around.items = [params.item]
    })
    channel.on('request', (request) => {
      const card = toCard(request, around)
      if (!card) return
      Ask.parse(card.ask)
      assert.doesNotMatch(JSON.stringify(card.result({ verdict: 'deny' })), /"accept/)
    })
    await channel.open()
    const lines = [JSON.stringify(CODEX[5]), ...String(input).split('\n'), JSON.stringify(CODEX[1])]
    const answer = await channel.call('say', { lines, cut: dice.size(9) }).catch(String)
    channel.close()
    if (answer === 'answered') return
    assert.match(String(answer), /A message from Codex is refused\. Its JSON is nested over/)
    assert.ok(input.length > 1000)
  },
}

const info = { id: 'm', sessionID: 's', role: 'user', time: { created: 1 } }
const asked = { id: 'r', sessionID: 's', patterns: ['a'], always: ['*'] }
const OPENCODE = [
  ['message.updated', { info }],
  [
    'message.part.updated',
    { part: { sessionID: 's', messageID: 'm', type: 'text', text: 'Do it now' } },
  ],
  ['session.status', { sessionID: 's', status: { type: 'idle' } }],
  ['session.error', { sessionID: 's', error: { name: 'APIError', data: { message: 'Too many' } } }],
  ['permission.asked', { ...asked, permission: 'bash', metadata: { command: 'npm test' } }],
  [
    'permission.asked',
    { ...asked, permission: 'edit', metadata: { filepath: '/none/a', diff: changes[0]?.diff } },
  ],
  ['question.asked', { ...asked, questions: [{ question: 'Which?', header: 'H', options }] }],
].map(([type, properties]) => ({ type, properties }))

const eventServer = once(async () => {
  const server = createServer()
  await onceOn(server.listen(0, HOST), 'listening')
  return server
})

async function stream(response: ServerResponse, pieces: Buffer[]): Promise<void> {
  for (const piece of pieces) {
    response.write(piece)
    await nextTurn()
  }
  response.end()
}

export const opencodeEvents: Target = {
  generate: (dice, large) => messages(dice, OPENCODE, large),
  async check(input, dice) {
    const server = await eventServer()
    const lines = String(input).split('\n')
    const ending = dice.pick(['\n\n', '\r\n\r\n', '\n: a comment\n\n'])
    const bytes = Buffer.from(lines.map((line) => `data: ${line}${ending}`).join(''))
    server.once('request', (_, response) => void stream(response, dice.split(bytes)))
    const address = { port: (server.address() as AddressInfo).port, password: '' }
    const channel = new OpenCodeChannel(address, () => process, new AbortController().signal)
    const heard: unknown[] = []
    // It stops at the first that cannot be read, and the observer then reads the state afresh.
    const junk = lines.findIndex((line) => parseJson(line) === null && line.trim() !== 'null')
    try {
      for await (const event of channel.events()) heard.push(event)
      assert.equal(junk, -1)
    } catch (error) {
      if (!(error instanceof Refusal) || junk === -1) throw error
    }
    assert.deepEqual(heard, lines.slice(0, junk === -1 ? undefined : junk).map(parseJson))

    const turn = new Turn()
    const origin = { cwd: '/none', subagent: null }
    for (const raw of heard) {
      const event = ServerEvent.safeParse(raw).data
      if (event) turn.take(event, 's')
      const { properties } = Object(raw)
      const permission = PermissionRequest.safeParse(properties).data
      if (permission) Ask.parse(permissionAsk(permission, null, origin))
      const question = QuestionRequest.safeParse(properties).data
      if (question) Ask.parse(questionAsk(question, null, origin, '/none'))
    }
  },
}
