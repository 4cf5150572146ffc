import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { Alarm } from './alarm'
import { Clock, LOOK_EVERY_MS, clock as processClock } from './clock'
import type { Jump } from './jumps'

const T = 1_800_000_000_000
const MINUTE = 60_000
const HOUR = 60 * MINUTE

beforeEach(() => void vi.useFakeTimers({ now: T }))
afterEach(() => void vi.useRealTimers())

class Laptop {
  #movedMs = 0
  #frozenMs = 0
  readonly clock = new Clock(() => ({ wall: this.now, steady: Date.now() + this.#frozenMs }))

  constructor(earlier: Jump[] = []) {
    this.clock.watch(earlier)
  }

  get now(): number {
    return Date.now() + this.#movedMs
  }

  run(ms: number): void {
    vi.advanceTimersByTime(ms)
  }

  /** Forward, it is a sleep. */
  move(ms: number): void {
    this.#movedMs += ms
  }

  freeze(ms: number): void {
    this.#movedMs += ms
    this.#frozenMs += ms
  }
}

test('time that merely passes is no jump, and costs one timer', () => {
  const laptop = new Laptop()
  laptop.run(HOUR)
  expect(laptop.clock.jumps).toEqual([])
  expect(laptop.clock.since(T)).toBe(HOUR)
  expect(vi.getTimerCount()).toBe(1)
})

test.each([8 * HOUR, -HOUR, -20_000])(
  'a move by %i ms is left out, before any timer has run',
  (ms) => {
    const laptop = new Laptop()
    const began = laptop.clock.running()
    laptop.run(MINUTE + 500)
    const at = laptop.now
    laptop.run(1000)
    laptop.move(ms)
    expect(laptop.clock.since(at)).toBe(1000)
    expect(laptop.clock.running() - began).toBe(MINUTE + 1500)
    const afterwards = laptop.now
    laptop.run(5000)
    expect([at, afterwards].map((time) => laptop.clock.since(time))).toEqual([6000, 5000])
    expect(laptop.clock.compare(at, afterwards)).toBeLessThan(0)
  },
)

test('a freeze takes no time, and leaves what others did meanwhile as just done, in order', () => {
  const laptop = new Laptop()
  const began = laptop.clock.running()
  laptop.freeze(HOUR)
  expect(laptop.clock.running() - began).toBe(0)
  expect(laptop.clock.since(T)).toBe(0)
  expect(laptop.clock.since(T + MINUTE)).toBe(0)
  expect(laptop.clock.compare(T + MINUTE, T + MINUTE + 1)).toBeLessThan(0)
})

test('a jump is told once, within a beat', () => {
  const laptop = new Laptop()
  const heard = vi.fn()
  laptop.clock.onJump(heard)
  laptop.move(HOUR)
  laptop.run(LOOK_EVERY_MS + 1)
  expect(heard.mock.calls).toMatchObject([[{ ms: HOUR }]])
  laptop.run(HOUR)
  expect(heard).toHaveBeenCalledOnce()
})

test('the next process carries times over the jumps that an earlier one saw', () => {
  const first = new Laptop()
  first.run(MINUTE)
  first.move(8 * HOUR)
  first.run(MINUTE)
  vi.setSystemTime(first.now)
  expect(new Laptop(first.clock.jumps).clock.since(T)).toBe(2 * MINUTE)
})

test('a time from before an unseen setting back counts from when the watch began', () => {
  const laptop = new Laptop()
  laptop.run(MINUTE)
  expect(laptop.clock.since(T + HOUR)).toBe(MINUTE)
})

test('no wait is cut short by any moves, and none is made longer by sleeps', () => {
  const ranMs = fc.integer({ min: 1, max: 30_000 })
  const size = fc.integer({ min: 10_000, max: 9 * HOUR })
  const steps = fc.array(fc.record({ ranMs, size, back: fc.boolean() }), { maxLength: 8 })
  fc.assert(
    fc.property(steps, (moves) => {
      vi.clearAllTimers()
      const laptop = new Laptop()
      const marks: { at: number; real: number }[] = []
      for (const move of moves) {
        marks.push({ at: laptop.now, real: Date.now() })
        laptop.run(move.ranMs)
        laptop.move(move.back ? -move.size : move.size)
        laptop.run(LOOK_EVERY_MS)
      }
      for (const { at, real } of marks) {
        const [counted, ran] = [laptop.clock.since(at), Date.now() - real]
        if (moves.some(({ back }) => back)) expect(counted).toBeLessThanOrEqual(ran)
        else expect(counted).toBe(ran)
      }
    }),
    { seed: 6, numRuns: 200 },
  )
})

describe('an alarm', () => {
  beforeEach(() => processClock.watch())

  test('rings at its time, once', () => {
    const ring = vi.fn()
    new Alarm(ring).set(T + MINUTE)
    vi.advanceTimersByTime(MINUTE - 1)
    expect(ring).not.toHaveBeenCalled()
    vi.advanceTimersByTime(1)
    vi.setSystemTime(T + HOUR)
    vi.advanceTimersByTime(MINUTE)
    expect(ring).toHaveBeenCalledOnce()
  })

  test('rings within a beat of waking, unless it was taken back', () => {
    const [ring, takenBack] = [vi.fn(), vi.fn()]
    new Alarm(ring).set(T + HOUR)
    const other = new Alarm(takenBack)
    other.set(T + HOUR)
    other.set(null)
    vi.setSystemTime(T + 8 * HOUR)
    vi.advanceTimersByTime(LOOK_EVERY_MS + 1)
    expect(ring).toHaveBeenCalledOnce()
    expect(takenBack).not.toHaveBeenCalled()
  })
})
