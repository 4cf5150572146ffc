import { EventEmitter } from 'node:events'
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { HttpCourier } from './courier'
import { RecordedStore, SESSION, WRITES } from './fixtures/recorded-store'
import { Tickets } from './plugin/tickets'
import { storePlace } from './store'

const MAIL = { id: 'm_0123456789ab', text: 'Hello.' }
const THEN = { id: SESSION, used: true, transcript: null }

/** One launch on a store. `courier` gives that of a new engine each time. */
function launch(store = new RecordedStore().write(WRITES[0]), session = SESSION) {
  const tickets = new Tickets(mkdtempSync(join(store.env.HOME, 'tickets-')))
  const [posted, events] = [[], []]
  const observer = Object.assign(new EventEmitter(), {
    connected: true,
    inTurn: false,
    tail: [],
    whereabouts: { session, prompted: true },
    look: async () => {},
  })
  const courier = () =>
    new HttpCourier({
      report: (event) => events.push(event),
      store: storePlace(store.env),
      tickets,
      channel: { post: async (_path, body) => posted.push(body.messageID) },
      observer: observer.removeAllListeners(),
      voice: async () => ({}),
    })
  const rows = () => [
    { message: { id: posted[0], sessionID: session, time: { created: 1 } } },
    { part: { id: 'prt_1', sessionID: session, messageID: posted[0] } },
  ]
  return { store, tickets, observer, courier, posted, events, rows }
}

test('a prompt that was found absent can no longer get in', async () => {
  const { courier, tickets, posted } = launch()
  await courier().deliver(MAIL, () => {})
  expect(await courier().trace(MAIL.id, THEN)).toBe('absent')
  expect(tickets.take(posted[0])).toBe(false)
})

test('one that got in is unsure until its text is stored, and then has a receipt', async () => {
  const { courier, tickets, posted, store, rows, observer, events } = launch()
  await courier().deliver(MAIL, () => {})
  expect([tickets.take(posted[0]), tickets.take(posted[0])]).toEqual([true, false])
  for (const row of rows()) {
    expect(await courier().trace(MAIL.id, THEN)).toBe('unsure')
    observer.emit('opened')
    expect(events).toEqual([])
    store.write(row)
  }
  observer.emit('opened')
  expect(events).toEqual([{ type: 'received', message: MAIL.id }])
  expect(await courier().trace(MAIL.id, THEN)).toBe('arrived')
})

test("a later launch finds what an earlier one's session holds, and nothing else", async () => {
  const first = launch()
  await first.courier().deliver(MAIL, () => {})
  const later = launch(first.store, 'ses_other').courier()
  expect(await later.trace(MAIL.id, THEN)).toBe('absent')
  first.store.write(...first.rows())
  expect(await later.trace(MAIL.id, THEN)).toBe('arrived')
  expect(await later.trace('m_0123456789', THEN)).toBe('absent')
  expect(await later.trace(MAIL.id, { ...THEN, id: 'ses_gone' })).toBe('unsure')
})

test.each([
  ['a turn', { inTurn: true }],
  [
    'a prompt whose turn is about to begin',
    { tail: [{ info: { role: 'user', time: { created: Infinity } } }] },
  ],
  ['a lost channel', { connected: false }],
])('nothing is sent into %s that only the last look shows', async (_what, state) => {
  const { courier, observer, posted } = launch()
  observer.look = async () => void Object.assign(observer, state)
  expect(await courier().deliver(MAIL, () => expect.unreachable())).toMatchObject({ type: 'held' })
  expect(posted).toEqual([])
})

test('nothing is sent if the engine cannot commit', async () => {
  const { courier, posted } = launch()
  await expect(courier().deliver(MAIL, () => expect.unreachable('disk full'))).rejects.toThrow()
  expect(posted).toEqual([])
})
