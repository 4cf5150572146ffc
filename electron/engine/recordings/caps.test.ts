import fc from 'fast-check'
import { expect, test } from 'vitest'
import { overCaps } from './caps'

const NOW = 100
const segment = fc.record({
  peer: fc.constantFrom('a', 'b', 'c'),
  start: fc.nat(NOW),
  bytes: fc.nat(50),
})
const caps = fc.record({ peerBytes: fc.nat(300), totalBytes: fc.nat(600), ageMs: fc.nat(150) })
const sum = (segments) => segments.reduce((total, { bytes }) => total + bytes, 0)

test('the caps are met as by dropping the oldest that is too much, one at a time', () => {
  fc.assert(
    fc.property(fc.array(segment, { maxLength: 40, size: 'max' }), caps, (unsorted, limits) => {
      const all = unsorted.toSorted((a, b) => a.start - b.start)
      const kept = all.filter(({ start }) => NOW - start < limits.ageMs)
      for (const name of 'abc') {
        const own = ({ peer }) => peer === name
        while (sum(kept.filter(own)) > limits.peerBytes) kept.splice(kept.findIndex(own), 1)
      }
      while (sum(kept) > limits.totalBytes) kept.shift()
      const dropped = overCaps(all, limits, NOW)
      expect(all.filter((one) => !dropped.includes(one))).toEqual(kept)
    }),
    { seed: 5, numRuns: 300 },
  )
})
