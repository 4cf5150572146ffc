import fc from 'fast-check'
import { expect, test } from 'vitest'
import { layOut, ROW, thickness } from './map-layout'

test('every name is inside the map and clear of the others, at any size', () => {
  const size = fc.integer({ min: 200, max: 2000 })
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 120 }), size, size, (count, width, room) => {
      const { seats, height, labelWidth } = layOut(count, width, room)
      expect(seats).toHaveLength(count)
      const fits = ({ x, y }: { x: number; y: number }): boolean =>
        Math.min(x, width - x) > labelWidth - 1 && Math.min(y, height - y) >= ROW
      expect(seats.filter((seat) => !fits(seat))).toEqual([])
      for (const other of ['left', 'right']) {
        const ys = seats.filter(({ side }) => side !== other).map(({ y }) => y)
        const gaps = ys.sort((a, b) => a - b).map((y, index) => y - (ys[index - 1] ?? 0))
        expect(Math.min(...gaps)).toBeGreaterThan(ROW - 0.01)
      }
    }),
    { seed: 5 },
  )
})

test('fifty parties fit an ordinary window', () => {
  expect(layOut(50, 900, 590).height).toBe(590)
})

test('a busier line is thicker, within bounds', () => {
  expect(thickness(1, 1)).toBe(1)
  expect(thickness(2, 2)).toBeLessThan(thickness(10, 10))
  expect(thickness(10, 5000)).toBeLessThan(thickness(100, 5000))
  expect(thickness(5000, 5000)).toBe(6)
})
