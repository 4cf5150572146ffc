import { expect, test } from 'vitest'
import { withAtMost, withEntry } from './entries'

const entries = [
  { id: 3, at: 30 },
  { id: 2, at: 20 },
]
const ids = (list) => list.entries.map(({ id }) => id)

test('an entry goes where its time puts it, unless that is on a page yet to be loaded', () => {
  expect(ids(withEntry({ entries, more: true }, { id: 4, at: 20 }, true))).toEqual([3, 4, 2])
  expect(ids(withEntry({ entries, more: true }, { id: 4, at: 10 }, true))).toEqual([3, 2])
  expect(ids(withEntry({ entries, more: false }, { id: 4, at: 10 }, true))).toEqual([3, 2, 4])
})

test('a corrected entry takes the place of the old, or leaves if it passes no more', () => {
  const corrected = { id: 2, at: 20, event: 'allowed' }
  expect(withEntry({ entries, more: true }, corrected, true).entries).toEqual([
    entries[0],
    corrected,
  ])
  expect(ids(withEntry({ entries, more: true }, corrected, false))).toEqual([3])
})

test('a list that is cut short knows that there are more', () => {
  const list = { entries, more: false }
  expect(withAtMost(list, 2)).toBe(list)
  expect(withAtMost(list, 1)).toEqual({ entries: [entries[0]], more: true })
})
