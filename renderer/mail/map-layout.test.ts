import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BADGE, curveOf, layOut, placeBadges, ROW, thickness } from './map-layout'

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

test('the badges of lines that run side by side do not cover each other', () => {
  const { seats, centre } = layOut(50, 900, 590)
  const fan = seats.slice(11, 16).map((seat) => curveOf(seats[2] ?? centre, seat, centre))
  const places = placeBadges(fan).filter((place) => place !== null)
  expect(places).toHaveLength(5)
  const covering = places.filter((a) =>
    places.some(
      (b) => a !== b && Math.abs(a.x - b.x) < BADGE.width && Math.abs(a.y - b.y) < BADGE.height,
    ),
  )
  expect(covering).toEqual([])
})
