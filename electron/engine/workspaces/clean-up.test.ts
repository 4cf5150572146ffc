import fc from 'fast-check'
import { expect, test } from 'vitest'
import { surplusOf } from './clean-up'

const sizeOf = (scraps) => scraps.reduce((sum, { bytes }) => sum + bytes, 0)

test('what stays is young and fits, and no more goes than that takes', () => {
  const scrap = fc.record({ path: fc.constant(''), bytes: fc.nat(50), changedAt: fc.nat(100) })
  const bounds = fc.record({ before: fc.nat(100), bytes: fc.nat(300) })
  const property = fc.property(fc.array(scrap), bounds, (scraps, { before, bytes }) => {
    const going = surplusOf(scraps, { before, bytes })
    const staying = scraps.filter((one) => !going.includes(one))
    const last = going.at(-1)
    expect(sizeOf(staying)).toBeLessThanOrEqual(bytes)
    for (const { changedAt } of staying)
      expect(changedAt).toBeGreaterThanOrEqual(Math.max(before, last?.changedAt ?? 0))
    if (last?.changedAt >= before) expect(sizeOf([...staying, last])).toBeGreaterThan(bytes)
  })
  fc.assert(property, { seed: 10 })
})
