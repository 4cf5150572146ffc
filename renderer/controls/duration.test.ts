import { expect, test } from 'vitest'
import { describeDuration, describeRoughly } from './duration'

test.each([
  [-5000, '0s', 1000],
  [59_400, '59s', 600],
  [60_000, '1m', 60_000],
  [3_599_000, '59m', 1000],
  [5_400_000, '1h', 1_800_000],
  [2 * 86_400_000, '2d', 86_400_000],
])('%i ms reads %s and holds for %i ms', (span, text, validFor) => {
  expect(describeDuration(span)).toEqual({ text, validFor })
})

test.each([
  [1000, 5000, '<1m', 75_000],
  [4000, 5000, '<1m', 75_000],
  [1000, 80_000, '1m', 60_000],
  [19_000, 80_000, '1m', 60_000],
])(
  'a rough time since %i, at %i, reads %s and changes on the beat',
  (since, now, text, validFor) => {
    expect(describeRoughly(since, now)).toEqual({ text, validFor })
  },
)
