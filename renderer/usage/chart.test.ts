import fc from 'fast-check'
import { expect, test } from 'vitest'
import { barsOf, ceilingOf, paletteOf, totalsByPeer } from './chart'

const DAYS = ['2026-03-01', '2026-03-02', '2026-03-03']
const row = (day, peer, input, cost = null) => ({
  day,
  peer,
  name: peer,
  input,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cost,
})

test('bars lose no token, fit the scale, and have at most six colours', () => {
  const rows = fc.array(
    fc
      .tuple(fc.constantFrom(...DAYS), fc.constantFrom(...'abcdefghij'), fc.nat(1e9))
      .map((fields) => row(...fields)),
    { maxLength: 40 },
  )
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0)
  fc.assert(
    fc.property(rows, (all) => {
      const bars = barsOf(DAYS, all, 'tokens', paletteOf(all, 'tokens'))
      expect(sum(bars.map(({ total }) => total))).toBe(sum(all.map(({ input }) => input)))
      for (const { total, parts } of bars) {
        expect(sum(parts.map(({ amount }) => amount))).toBe(total)
        expect(parts.length).toBeLessThanOrEqual(6)
        expect(ceilingOf(total)).toBeGreaterThanOrEqual(total)
      }
    }),
    { seed: 3 },
  )
})

test('peers are ranked by the measure in view', () => {
  const rows = [row(DAYS[0], 'a', 5), row(DAYS[0], 'b', 3, 0.5), row(DAYS[1], 'a', 1)]
  expect(totalsByPeer(rows, 'tokens')).toMatchObject([
    { peer: 'a', input: 6, cost: null },
    { peer: 'b' },
  ])
  expect(totalsByPeer(rows, 'cost')).toMatchObject([{ peer: 'b' }, { peer: 'a' }])
})

test('peers that report no cost take no colour from one that does', () => {
  const rows = [...[...'abcde'].map((peer) => row(DAYS[0], peer, 9)), row(DAYS[0], 'f', 1, 2)]
  expect(paletteOf(rows, 'tokens')('f')).toBe('var(--series-rest)')
  expect(paletteOf(rows, 'cost')('f')).toBe('var(--series-1)')
})
