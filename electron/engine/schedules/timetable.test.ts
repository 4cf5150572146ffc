import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Refusal } from '#shared/refusal'
import { onceAt } from '#shared/schedule'
import { nextRun } from '#shared/schedule-times'
import { MAX_SCHEDULES_PER_PEER, MAX_WATCH_BACKLOG, Timetable } from './timetable'

const [MINUTE, HOUR] = [60_000, 3_600_000]
const START = Date.parse('2027-03-10T00:00:30Z')
const cron = (pattern, zone = 'UTC') => ({ type: 'cron', pattern, zone })

beforeEach(() => vi.useFakeTimers({ now: START }))
afterEach(() => vi.useRealTimers())

function office() {
  const stored = new Map()
  const state = {
    sent: new Map(),
    notices: [],
    /** Those who take no message. */
    stopped: [],
    got: [],
    crashes: false,
    parties: [
      { id: 'p_ada', name: 'ada' },
      { id: 'p_bo', name: 'bo' },
    ],
  }
  const timetable = new Timetable({
    records: {
      all: () => [...stored.values()],
      find: (id) => stored.get(id),
      remove: ({ id }) => stored.delete(id),
      put: (record) => stored.set(record.id, record).get(record.id),
    },
    parties: () => state.parties,
    resolve(address) {
      const found = state.parties.filter(({ id }) => id === address)
      if (found.length === 0) throw new Refusal('not-found', `Nobody is ${address}.`)
      return found
    },
    waitsFor: (message) => state.stopped.find((id) => message.startsWith(id)) ?? null,
    notify: (text) => state.notices.push(text),
    async send(_, { to, key, body }) {
      state.sent.set(key, body)
      if (state.crashes) throw new Refusal('failed', 'crash')
      state.got.push(...to)
      return to.map((id) => ({ id: `${id} ${key}` }))
    },
  })
  const add = (trigger, author = 'owner', to = ['ada']) =>
    timetable.add(author, { to, body: 'Hi', trigger }).id
  return { timetable, state, add, run: (id) => timetable.run('p_notifier', id) }
}

test('each look sends one message if any run fell due since the last, whatever crashes', async () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 0, max: 600 }), fc.boolean()), {
    maxLength: 20,
  })
  const property = fc.asyncProperty(steps, async (looks) => {
    vi.setSystemTime(START)
    const { state, add, run } = office()
    const id = add(cron('0 * * * *'))
    let expected = 0
    for (const [minutes, crashes] of looks) {
      const before = Date.now()
      vi.setSystemTime(before + minutes * MINUTE)
      expected += Number(Math.floor(Date.now() / HOUR) > Math.floor(before / HOUR))
      state.crashes = crashes
      await run(id).catch(() => {})
      state.crashes = false
      await run(id)
      expect(state.sent.size).toBe(expected)
    }
  })
  await fc.assert(property, { seed: 9, numRuns: 60 })
})

test('a pause, a message that still waits and a removed recipient each leave a run out', async () => {
  const { timetable, state, add, run } = office()
  const id = add(cron('0 * * * *'))
  const later = () => {
    vi.advanceTimersByTime(HOUR)
    return run(id)
  }
  timetable.pause(id, true)
  await later()
  timetable.pause(id, false)
  await run(id)
  expect(state.sent.size).toBe(0)
  await later()
  state.stopped = ['p_ada']
  await later()
  expect(timetable.list()).toMatchObject([
    { runs: 1, problem: expect.stringContaining('left out') },
  ])
  Object.assign(state, { stopped: [], parties: [] })
  await later()
  await later()
  expect(state.sent.size).toBe(1)
  expect(state.notices).toEqual([expect.stringContaining('recipient has been removed')])
})

test('an empty role or a stopped peer keeps no other recipient from its message', async () => {
  const { timetable, state, add, run } = office()
  const id = add(cron('0 * * * *'), 'owner', ['@nobody', 'ada', 'bo'])
  state.stopped = ['p_ada']
  for (let count = 0; count < 3; count++) {
    vi.advanceTimersByTime(HOUR)
    await run(id)
  }
  expect(state.got).toEqual(['p_ada', 'p_bo', 'p_bo', 'p_bo'])
  expect(timetable.list()[0].problem).toContain('waits for ada,')
  expect(state.notices).toEqual([])
})

const WATCH = { type: 'watch', command: 'true', cwd: '/' }
const printed = (count) => ({ type: 'printed', text: 'line', key: String(count) })

test('a watch builds a bounded backlog for a stopped peer, and goes on once that is taken', async () => {
  const { timetable, state, add } = office()
  const id = add(WATCH, 'owner', ['ada', 'bo'])
  const gotBy = (peer) => state.got.filter((one) => one === peer).length
  state.stopped = ['p_ada']
  for (let count = 0; count < 50; count++) await timetable.watched('p_notifier', id, printed(count))
  expect([gotBy('p_ada'), gotBy('p_bo')]).toEqual([MAX_WATCH_BACKLOG, 50])
  expect(timetable.list()[0].problem).toContain('wait for ada,')
  state.stopped = []
  await timetable.watched('p_notifier', id, printed(50))
  expect(gotBy('p_ada')).toBe(MAX_WATCH_BACKLOG + 1)
  expect(timetable.list()[0].problem).toBeNull()
})

test('a command that prints and fails again and again is one notice', async () => {
  const { timetable, state, add } = office()
  const id = add(WATCH)
  const failAfter = async (ms) => {
    vi.advanceTimersByTime(ms)
    await timetable.watched('p_notifier', id, printed(Date.now()))
    await timetable.watched('p_notifier', id, { type: 'ended', problem: 'It failed.' })
  }
  for (let count = 0; count < 5; count++) await failAfter(15 * MINUTE)
  expect(state.notices).toHaveLength(1)
  await failAfter(HOUR)
  expect(state.notices).toHaveLength(2)
})

test('a clock that is set far back does not silence a schedule', () => {
  const { timetable, add } = office()
  add(cron('0 * * * *'))
  vi.setSystemTime(START - 1000 * HOUR)
  expect(timetable.list()[0].nextAt - Date.now()).toBeLessThan(HOUR)
})

test('a daily time runs once on the days when clocks change', () => {
  for (const [pattern, from] of [
    ['30 2 * * *', '2027-03-13T12:00Z'],
    ['30 1 * * *', '2027-11-06T12:00Z'],
  ]) {
    const trigger = cron(pattern, 'America/New_York')
    const first = nextRun(trigger, Date.parse(from))
    expect(first - Date.parse(from)).toBeLessThan(24 * HOUR)
    expect(nextRun(trigger, first) - first).toBeGreaterThan(22 * HOUR)
  }
})

test('a one-off keeps its moment in any zone, also in the hour that comes twice', () => {
  const zones = fc.constantFrom('America/New_York', 'Asia/Kathmandu', 'UTC')
  const seconds = fc.integer({ min: 0, max: 6 * 3600 })
  fc.assert(
    fc.property(zones, seconds, (zone, second) => {
      const at = Date.parse('2027-11-07T03:00Z') + second * 1000
      expect(nextRun(onceAt(at, zone), START)).toBe(at)
    }),
    { seed: 9 },
  )
})

test.each([
  [cron('61 * * * *'), /not a cron pattern: Invalid value for minute/],
  [cron('2027-04-01T10:00'), /not a cron pattern/],
  [cron('0 0 31 2 *'), /would never run/],
  [cron('@daily', 'Mars/Olympus'), /no time zone "Mars\/Olympus"/],
  [{ type: 'once', time: '2027-02-31T10:00', zone: 'UTC' }, /is not a time/],
  [{ type: 'once', time: '2020-01-01 10:00', zone: 'UTC' }, /has passed/],
  [{ type: 'watch', command: 'true', cwd: '/no/such/folder' }, /does not exist/],
])('%j is refused', (trigger, words) => {
  expect(() => office().add(trigger)).toThrow(words)
})

test("a peer's own are few and slow, and go when they are done", async () => {
  const { timetable, add, run } = office()
  expect(() => add(cron('0,1 9 * * *'), 'p_ada')).toThrow('every 5 minutes')
  const soon = onceAt(START + MINUTE, 'UTC')
  const [first] = Array.from({ length: MAX_SCHEDULES_PER_PEER }, () => add(soon, 'p_ada'))
  expect(() => add(soon, 'p_ada')).toThrow('limited to 20')
  vi.advanceTimersByTime(MINUTE)
  await run(first)
  expect(timetable.list()).toHaveLength(MAX_SCHEDULES_PER_PEER - 1)
  timetable.forget('p_ada')
  expect(timetable.list()).toEqual([])
})
