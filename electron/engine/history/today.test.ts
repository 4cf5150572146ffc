import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { clock, LOOK_EVERY_MS } from '#shared/time/clock'
import { Today } from './today'

const row = (peer, input, cost) => ({
  day: '2026-03-10',
  peer,
  name: peer,
  input,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cost,
})

function rig() {
  const shown = {}
  const today = new Today({
    all: () => ['a', 'b', 'c'].map((id) => ({ id, conversation: { id: 'current' } })),
    annotate: (peer, { usage }) => {
      shown[peer] = usage
    },
  })
  today.show({
    day: '2026-03-10',
    spent: [row('a', 10, 0.5), row('b', 20, null), row('removed', 5, 0.25)],
    contexts: [
      { peer: 'a', session: 'current', tokens: 10, window: 100 },
      { peer: 'b', session: 'earlier', tokens: 20, window: 100 },
    ],
  })
  const changed = vi.fn()
  today.on('changed', changed)
  return { today, shown, changed }
}

beforeEach(() => void vi.useFakeTimers({ now: new Date(2026, 2, 10, 22) }))
afterEach(() => void vi.useRealTimers())

test('each peer shows its own use, and the fleet that of removed peers too', () => {
  const { today, shown } = rig()
  expect(today.today()).toMatchObject({ input: 35, cost: 0.75 })
  expect(shown).toMatchObject({
    a: { today: { input: 10, cost: 0.5 }, context: { tokens: 10, window: 100 } },
    b: { today: { input: 20, cost: null }, context: null },
    c: null,
  })
})

test('at midnight the use starts from nothing, and the context stays', () => {
  const { today, shown, changed } = rig()
  vi.advanceTimersByTime(2 * 3600_000 - 1)
  expect(changed).not.toHaveBeenCalled()
  vi.advanceTimersByTime(1)
  expect(changed).toHaveBeenCalledOnce()
  expect(today.today()).toMatchObject({ input: 0, cost: null })
  expect(shown).toMatchObject({ a: { today: { input: 0 }, context: { tokens: 10 } }, b: null })
  expect(vi.getTimerCount()).toBe(0)
})

test('sleeping through midnight is noticed soon after waking, and so is a clock put right', () => {
  onTestFinished(clock.watch())
  const { today, changed } = rig()
  vi.setSystemTime(new Date(2026, 2, 11, 8))
  expect(today.today().input).toBe(0)
  vi.advanceTimersByTime(LOOK_EVERY_MS + 1)
  expect(changed).toHaveBeenCalledOnce()
  vi.setSystemTime(new Date(2026, 2, 10, 23))
  vi.advanceTimersByTime(LOOK_EVERY_MS + 1)
  expect(changed).toHaveBeenCalledTimes(2)
  expect(today.today().input).toBe(35)
})
