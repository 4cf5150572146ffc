import fc from 'fast-check'
import { expect, test } from 'vitest'
import { forwardClock } from './forward-clock'

test("it never falls, and is the machine's clock unless that has been set back", () => {
  const step = fc.record({ passes: fc.nat(5000), jump: fc.oneof(fc.constant(0), fc.integer()) })
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      let [wall, steady] = [1e12, 0]
      const now = forwardClock(
        () => wall,
        () => steady,
        0,
      )
      let last = now()
      for (const { passes, jump } of steps) {
        steady += passes
        wall += passes + jump
        const next = now()
        if (wall >= last) expect(next).toBe(wall)
        else expect(next - last).toBeGreaterThanOrEqual(Math.floor(passes / 2))
        last = next
      }
    }),
    { seed: 1 },
  )
})

test('it begins after the conversation, and the machine catches up with it', () => {
  let passed = 0
  const now = forwardClock(
    () => 1000 + passed,
    () => passed,
    5000,
  )
  const readings = [0, 2000, 4000, 9000].map((ms) => {
    passed = ms
    return now()
  })
  expect(readings).toEqual([5000, 6000, 7000, 10_000])
})
