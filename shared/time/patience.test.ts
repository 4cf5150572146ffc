import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { patience } from './patience'
import * as timer from './timer'

let frozenMs = 0

beforeEach(() => {
  vi.useFakeTimers({ now: 0 })
  frozenMs = 0
  vi.spyOn(timer, 'steadyNow').mockImplementation(() => Date.now() + frozenMs)
})
afterEach(() => void vi.useRealTimers())

/** As in a process that is continued: the timer that was running is overdue, and fires at once. */
function freeze(ms: number): void {
  frozenMs += ms
  vi.advanceTimersToNextTimer()
}

test.each([1, 7, 1000, 15_001])('gives up after exactly %i ms, once', (ms) => {
  const giveUp = vi.fn()
  patience(ms, giveUp)
  vi.advanceTimersByTime(ms - 1)
  expect(giveUp).not.toHaveBeenCalled()
  vi.advanceTimersByTime(1)
  expect(giveUp).toHaveBeenCalledOnce()
  expect(vi.getTimerCount()).toBe(0)
})

test.each([0, 4000, 7999])('a freeze after %i ms leaves the rest of the wait', (ranMs) => {
  const giveUp = vi.fn()
  patience(8000, giveUp)
  vi.advanceTimersByTime(ranMs)
  freeze(3_600_000)
  vi.advanceTimersByTime(8000 - ranMs - 1)
  expect(giveUp).not.toHaveBeenCalled()
  vi.advanceTimersByTime(2000)
  expect(giveUp).toHaveBeenCalledOnce()
})

test('can be cancelled in any part', () => {
  const giveUp = vi.fn()
  const cancel = patience(8000, giveUp)
  vi.advanceTimersByTime(5000)
  cancel()
  vi.runAllTimers()
  expect(giveUp).not.toHaveBeenCalled()
})
