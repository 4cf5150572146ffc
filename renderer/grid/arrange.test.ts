import fc from 'fast-check'
import { expect, test } from 'vitest'
import { arrange, MIN_TILE_HEIGHT, MIN_TILE_WIDTH, reachOf, rowsBetween, TILE_GAP } from './arrange'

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

test.each([
  ['three whole rows, and the headers of a fourth', 0, 3 * 308 + 36, [0, 2]],
  ['a line of the fourth', 0, 3 * 308 + 50, [0, 3]],
  ['the last pixel of the first', 299, 700, [0, 2]],
  ['only the gap under the first', 300, 700, [1, 2]],
  ['the margin above the first', -10, 200, [0, 0]],
])('a view with %s has terminals in those rows', (_, top, bottom, rows) => {
  expect(rowsBetween(300, top, bottom)).toEqual(rows)
})

test('the rows beside those in view are near, and with none in view all are far', () => {
  expect([0, 1, 2, 3, 4, 5].map((row) => reachOf(row, 2, 3)).join(' ')).toBe(
    'far near shown shown near far',
  )
  expect(reachOf(0, Number.NaN, Number.NaN)).toBe('far')
})
