import { expect, test } from 'vitest'
import { budgetUse } from './budget'
import { describeCost, lastDays, sumOf } from './usage'

const spent = (input, cost = null) => ({ input, output: 0, cacheRead: 0, cacheWrite: 0, cost })
const budget = (budgetTokens, budgetDollars) => ({ budgetTokens, budgetDollars })

test.each([
  [spent(9e9, 9e9), budget(0, 0), null],
  [spent(799), budget(1000, 0), { level: 'fine' }],
  [spent(800), budget(1000, 5), { level: 'nearly', figures: '800 of 1K tokens' }],
  [spent(800, 5), budget(1000, 5), { level: 'spent', figures: '$5.00 of $5.00' }],
])('the tighter budget decides: %o of %o', (today, settings, expected) => {
  expect(budgetUse(today, settings)).toEqual(expected && expect.objectContaining(expected))
})

test('a cost that nobody reported is not zero, and a small one is not either', () => {
  expect(sumOf([spent(1), spent(2)])).toEqual(spent(3))
  expect(sumOf([spent(1), spent(2, 0.5)])).toEqual(spent(3, 0.5))
  expect(describeCost(0.001)).toBe('<$0.01')
})

test('days run over the end of a year', () => {
  expect(lastDays(3, new Date(2027, 0, 1, 0, 1).getTime())).toEqual([
    '2026-12-30',
    '2026-12-31',
    '2027-01-01',
  ])
})
