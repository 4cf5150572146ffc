import fc from 'fast-check'
import { expect, test } from 'vitest'
import { arrange, MIN_TILE_HEIGHT, MIN_TILE_WIDTH, TILE_GAP } from './arrange'

test.each([
  [1, 1030, 810, 1],
  [2, 1030, 810, 1],
  [2, 1600, 600, 2],
  [3, 1030, 810, 2],
  [6, 1030, 810, 2],
  [20, 1900, 1000, 4],
  [20, 480, 600, 1],
])('%i tiles in %i by %i take %i columns', (count, width, height, columns) => {
  expect(arrange(count, width, height).columns).toBe(columns)
})

test('tiles that fit fill the height', () => {
  expect(arrange(4, 1030, 808).tileHeight * 2 + TILE_GAP).toBe(808)
})

test('no tile is too small to read, whatever the window', () => {
  fc.assert(
    fc.property(fc.nat(100), fc.nat(5000), fc.nat(3000), (count, width, height) => {
      const { columns, tileHeight } = arrange(count, width, height)
      const tileWidth = (width - TILE_GAP * (columns - 1)) / columns
      expect(tileHeight).toBeGreaterThanOrEqual(MIN_TILE_HEIGHT)
      expect(columns === 1 || tileWidth >= MIN_TILE_WIDTH).toBe(true)
    }),
    { seed: 12 },
  )
})
