import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeTimeLeft } from './time-left'

test('the time left is rounded down, and stops at nothing', () => {
  const texts = [-5, 999, 118_900, 3_599_999, 7_300_000].map((ms) => describeTimeLeft(ms).text)
  expect(texts).toEqual(['0:00', '0:00', '1:58', '59:59', '2h'])
})

test('a text holds for as long as it says', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 604_800_000 }), (left) => {
      const { text, validFor } = describeTimeLeft(left)
      expect(validFor).toBeGreaterThan(0)
      expect(describeTimeLeft(left - validFor + 1).text).toBe(text)
    }),
    { seed: 7 },
  )
})
