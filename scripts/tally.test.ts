import { expect, test } from 'vitest'
import { describeTally, tallyOf, total } from './tally.mjs'

const vitest = (passed: number, failed: number) =>
  JSON.stringify({ numPassedTests: passed, numFailedTests: failed, numPendingTests: 0 })

test('adds up both runners', () => {
  const playwright = JSON.stringify({ stats: { expected: 4, unexpected: 2, flaky: 0, skipped: 1 } })
  expect(describeTally(tallyOf(0, vitest(3, 0)))).toBe('3 passed, 0 failed')
  expect(describeTally(total([tallyOf(0, vitest(3, 0)), tallyOf(1, playwright)]))).toBe(
    '7 passed, 2 failed, 1 skipped',
  )
})

test.each([
  ['crashes', 139, null],
  ['fails outside any test', 1, vitest(3, 0)],
  ['runs no test', 0, vitest(0, 0)],
])('a runner that %s counts as a failure', (_, status, report) => {
  expect(tallyOf(status, report).failed).toBe(1)
})
