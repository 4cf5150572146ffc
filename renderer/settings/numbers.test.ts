import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Settings } from '#shared/settings'
import { NUMBERS, type NumberKey, readNumbers, showNumber } from './numbers'

test.each<[NumberKey, string, number]>([
  ['sleepAfter', ' 0.5 ', 0.5],
  ['sleepAfter', '', 0],
  ['budgetTokens', '1,500,000', 1_500_000],
  ['budgetTokens', '1.1M', 1_100_000],
  ['budgetTokens', '500 k', 500_000],
  ['budgetDollars', '$.50', 0.5],
])('%s reads %j as %d', (key, text, value) => {
  expect(readNumbers({ [key]: text })).toEqual({ values: { [key]: value }, problems: {} })
})

test.each<[NumberKey, string, string]>([
  ['sleepAfter', '-1', 'Give a number from 0 to 525,600.'],
  ['sleepAfter', '0.1m', 'Give a number from 0 to 525,600.'],
  ['maxStarting', '', 'Give a whole number from 1 to 100.'],
  ['maxStarting', '2.5', 'Give a whole number from 1 to 100.'],
  ['recordingDays', '0x10', 'Give a whole number from 1 to 3,650.'],
  ['budgetDollars', '1,5', 'Give an amount, such as 25 or 7.50.'],
  ['budgetDollars', '0,500', 'Give an amount, such as 25 or 7.50.'],
  ['budgetTokens', '9'.repeat(30), 'Give a whole number, such as 500,000 or 20M.'],
])('%s refuses %j', (key, text, problem) => {
  expect(readNumbers({ [key]: text })).toEqual({ values: {}, problems: { [key]: problem } })
})

test('a setting reads back as it is shown', () => {
  const keys = fc.constantFrom(...(Object.keys(NUMBERS) as NumberKey[]))
  const values = fc.oneof(
    fc.nat(100),
    fc.nat(),
    fc.nat(1_000_000).map((cents) => cents / 100),
  )
  fc.assert(
    fc.property(keys, values, (key, value) => {
      fc.pre(Settings.shape[key].safeParse(value).success)
      expect(readNumbers({ [key]: showNumber(key, value) }).values).toEqual({ [key]: value })
    }),
    { seed: 5 },
  )
})
