import fc from 'fast-check'
import { expect, test } from 'vitest'
import { differenceOf } from './difference'

const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀', '😁') })

test('the replacement gives the new text, and touches no more than the edit did', () => {
  fc.assert(
    fc.property(text, text, text, text, (head, removed, added, tail) => {
      const [before, after] = [head + removed + tail, head + added + tail]
      const { from, to, insert } = differenceOf(before, after) ?? { from: 0, to: 0, insert: '' }
      expect(before.slice(0, from) + insert + before.slice(to)).toBe(after)
      expect(to - from).toBeLessThanOrEqual(removed.length)
    }),
    { seed: 1 },
  )
})
