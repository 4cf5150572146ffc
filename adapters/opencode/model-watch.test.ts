import { expect, test } from 'vitest'
import { WRITES } from './fixtures/recorded-store'
import { ModelWatch } from './model-watch'
import { promptIdFor } from './plugin/tickets'

const MAIL = 'm_0123456789ab'
const BUSY = { type: 'busy' }
const REFUSED = WRITES.findLast(({ message }) => message?.error?.name === 'APIError').message.error

const prompt = (id = promptIdFor(MAIL, 0)) => ({ info: { id, role: 'user' }, parts: [] })
const reply = (info = {}, ...types: string[]) => ({
  info: { role: 'assistant', parentID: prompt().info.id, time: {}, ...info },
  parts: types.map((type) => ({ id: type, type })),
})
const ended = (error?: object) => [prompt(), reply({ error, time: { completed: 1000 } })]
const failure = (data: object) => ({ name: 'APIError', data: { message: 'No.', ...data } })
const retry = (message: string, attempt = 1, waitMs = 2400) => {
  return { type: 'retry', message, attempt, next: Date.now() + waitMs }
}
const OPEN = [prompt(), reply()]

/** What one engine reports after these looks at the peer's session. */
async function reports(...looks: [status: object | null, tail: object[]][]) {
  const events = []
  const providers = [{ id: 'p', models: { m: { limit: { context: 128_000 } } } }]
  const watch = new ModelWatch((event) => events.push(event), { get: async () => ({ providers }) })
  for (const [status, tail] of looks) await watch.update('own', tail, status ? { own: status } : {})
  return events.map(({ type: _type, ...event }) => event)
}

test('retries are one limit, which lasts between them and ends with the first word', async () => {
  const limit = { cause: 'rate-limit', text: 'Rate limit: wait 9s', resetsAt: null }
  expect(
    await reports(
      [BUSY, OPEN],
      [retry(limit.text), OPEN],
      [BUSY, [prompt(), reply({}, 'step-start')]],
      [retry('Rate limit: wait 7s', 5, 39_000), OPEN],
      [BUSY, [prompt(), reply({}, 'step-start', 'text')]],
    ),
  ).toEqual([{ limit, retrying: true, unbegun: MAIL }, { limit: null }])
})

test('a wait that is longer than any back-off is a stated reset', async () => {
  const status = retry('Too Many Requests', 1, 60_000)
  expect(await reports([status, OPEN], [BUSY, OPEN])).toMatchObject([
    { limit: { resetsAt: status.next } },
  ])
})

test('a turn that gives up keeps its limit, and says that nothing retries', async () => {
  const gaveUp = ended(failure({ statusCode: 529 }))
  const limit = { cause: 'overload', text: 'Provider is overloaded', resetsAt: null }
  expect(await reports([retry(limit.text), OPEN], [null, OPEN], [null, gaveUp])).toEqual([
    { limit, retrying: true, unbegun: MAIL },
    { limit, retrying: false, unbegun: MAIL },
  ])
})

test.each([
  [REFUSED, 'login', null],
  [{ name: 'ProviderAuthError', data: { message: 'No key.' } }, 'login', null],
  [failure({ statusCode: 429 }), 'rate-limit', null],
  [failure({ statusCode: 429, responseHeaders: { 'retry-after': '20' } }), 'rate-limit', 21_000],
  [failure({ statusCode: 429, responseHeaders: { 'retry-after-ms': '20' } }), 'rate-limit', 1020],
  [
    failure({ statusCode: 503, responseHeaders: { 'retry-after': new Date(9000).toUTCString() } }),
    'overload',
    9000,
  ],
  [failure({ statusCode: 429, responseHeaders: { 'retry-after': 'soon' } }), 'rate-limit', null],
  [failure({ message: 'Overloaded' }), 'overload', null],
])(
  'a new engine reads the limit from a turn that ended with %j',
  async (error, cause, resetsAt) => {
    expect(await reports([null, ended(error)])).toMatchObject([{ limit: { cause, resetsAt } }])
  },
)

test.each([
  [null, ended()],
  [null, ended({ name: 'MessageAbortedError', data: { message: 'Aborted' } })],
  [null, ended(failure({ statusCode: 400, message: 'Unknown field "quota"' }))],
  [retry('Internal Server Error'), [prompt(), reply({}, 'text')]],
])('nothing limits it in %j after %j', async (status, tail) => {
  expect(await reports([status, tail])).toEqual([{ limit: null }])
})

test.each([
  ["the owner's own prompt", [prompt('msg_own'), reply({ parentID: 'msg_own' })]],
  ['a reply that was cut off', [prompt(), reply({}, 'text')]],
  ['a later step', [reply({}, 'tool'), reply()]],
])('no message is unbegun in %s', async (_what, tail) => {
  expect(await reports([retry('429'), tail])).toMatchObject([{ retrying: true, unbegun: null }])
})

test('a refused login lasts into the next turn, whose message is not yet known to be stuck', async () => {
  const next = prompt(promptIdFor('m_ba9876543210', 1))
  const events = await reports(
    [null, ended(REFUSED)],
    [null, [ended(REFUSED)[1], next]],
    [BUSY, [next, reply({ parentID: next.info.id })]],
  )
  expect(events.map(({ limit, unbegun }) => [limit.cause, unbegun])).toEqual([
    ['login', MAIL],
    ['login', null],
    ['login', null],
  ])
})

test("the context window is reported once for each model, and is unknown for one that isn't listed", async () => {
  const on = (modelID: string) => [BUSY, [prompt(), reply({ providerID: 'p', modelID })]]
  expect(await reports(on('m'), on('m'), on('other'))).toEqual([
    { cost: null, contextWindow: 128_000 },
    { cost: null, contextWindow: null },
  ])
})
