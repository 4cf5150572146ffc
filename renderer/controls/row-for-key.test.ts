import { expect, test } from 'vitest'
import { rowForKey } from './row-for-key'

test.each([
  ['ArrowDown', -1, 0],
  ['ArrowDown', 9, 9],
  ['ArrowUp', 0, 0],
  ['PageDown', 2, 6],
  ['PageDown', 8, 9],
  ['PageUp', 6, 2],
  ['PageUp', 2, 0],
  ['Enter', -1, 0],
  ['End', 3, 9],
  ['Escape', 3, -1],
  ['a', 3, undefined],
])('of ten rows, with four in sight, %s at %i opens %s', (key, place, row) => {
  expect(rowForKey({ key, currentTarget: { clientHeight: 220 } }, place, 10, 50)).toBe(row)
})
