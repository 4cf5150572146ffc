import { expect, test } from 'vitest'
import { linearly } from './growth'

const predicted = (cost) =>
  linearly({ size: 10, cost: cost(10) }, { size: 50, cost: cost(50) }, 200)

test('a fixed cost and a cost for each peer are predicted, and a cost for each pair is not', () => {
  expect(predicted((peers) => 300 + 2 * peers)).toBe(700)
  expect(predicted((peers) => peers ** 2)).toBeLessThan(200 ** 2 / 3)
  expect(predicted((peers) => 300 - peers)).toBe(250)
})
