import { EventEmitter } from 'node:events'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { showHostsMail } from './mail-view'

const HOSTS = ['lab', 'farm']
const MACHINES = ['console', ...HOSTS]

/** As an engine answers `mail.list`: in the order of storing, and nothing before an unknown id. */
function listOf(stored) {
  return async ({ before, limit = Infinity }) => {
    const end = before ? stored.findIndex(({ id }) => id === before) : stored.length
    return stored.slice(0, Math.max(end, 0)).slice(-limit)
  }
}

/** Each party is named as its machine, which stores what it sent or was sent. */
function consoleWith(messages, lists = {}) {
  const storedOn = (machine) =>
    messages.filter(({ sender, recipient }) => [sender, recipient].includes(machine))
  const remotes = HOSTS.map((name) => {
    const list = lists[name] ?? listOf(storedOn(name))
    const visit = { line: { lags: () => false }, call: (_, params) => list(params) }
    return { name, link: { visit }, mirror: { namedMail: (one) => one } }
  })
  const hosts = Object.assign(new EventEmitter(), {
    all: () => remotes,
    find: (name) => remotes.find((one) => one.name === name),
  })
  const wrappers = new Map()
  const own = storedOn('console')
  showHostsMail(
    { hub: { wrap: (name, wrapper) => wrappers.set(name, wrapper) } },
    hosts,
    { find: (party) => (HOSTS.includes(party) ? { host: party } : undefined) },
    { find: (id) => own.find((one) => one.id === id) },
  )
  return function connect() {
    const connection = { caller: { role: 'owner' }, gone: new AbortController().signal }
    return (params) =>
      wrappers.get('mail.list')(params, connection, (other = params) => listOf(own)(other))
  }
}

async function pagedIds(list, limit) {
  const found = []
  for (;;) {
    const page = await list({ limit, before: found[0] })
    found.unshift(...idsOf(page))
    if (page.length < limit) return found
  }
}

const idsOf = (messages) => messages.map(({ id }) => id)
const mailOf = (routes) =>
  routes.map(([sender, recipient, sentAt], at) => ({
    id: `m_${at}`,
    sender,
    recipient,
    sentAt: sentAt ?? at,
  }))

const machine = fc.constantFrom(...MACHINES)
const pageSize = fc.integer({ min: 1, max: 5 })

test('pages hold the mail of all machines in order, on one connection or on a new one each', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(machine, machine)), pageSize, async (routes, limit) => {
      const messages = mailOf(routes)
      const connect = consoleWith(messages)
      expect(idsOf(await connect()({}))).toEqual(idsOf(messages))
      expect(await pagedIds(connect(), limit)).toEqual(idsOf(messages))
      expect(await pagedIds((params) => connect()(params), limit)).toEqual(idsOf(messages))
    }),
  ))

test('each message is listed once, also where times are equal or go back', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(machine, machine, fc.nat(3))),
      pageSize,
      async (routes, limit) => {
        const messages = mailOf(routes)
        const found = await pagedIds(consoleWith(messages)(), limit)
        expect(found.sort()).toEqual(idsOf(messages).sort())
      },
    ),
  ))

test("a host's own mail is found behind pages of the console's", async () => {
  const later = Array.from({ length: 1200 }, () => ['console', 'lab'])
  const messages = mailOf([['lab', 'lab'], ...later])
  expect(await pagedIds(consoleWith(messages)(), 500)).toEqual(idsOf(messages))
})

test('a host that fails, or whose pages never end, does not hold up the list', async () => {
  const messages = mailOf([['console', 'console']])
  const forged = { id: 'm_0', sender: 'lab', recipient: 'lab', sentAt: 9 }
  const connect = consoleWith(messages, {
    lab: async ({ limit }) => Array(limit).fill(forged),
    farm: () => Promise.reject(new Error('gone')),
  })
  expect(await connect()({ limit: 5 })).toEqual(messages)
})
