import fc from 'fast-check'
import { expect, test } from 'vitest'
import { verify } from './receipt'

const [A, B] = ['a', 'b'].map((digit) => digit.repeat(64))
const rarely = (usual, ...others) =>
  fc.oneof({ weight: 8, arbitrary: fc.constant(usual) }, fc.constantFrom(...others))
const evidence = fc.record({ path: rarely('whole', 'blank', 'gone'), sha256: rarely(A, B) })
const method = fc.constantFrom('one', 'two')
const receipt = fc.record({
  method,
  packet: evidence,
  output: evidence,
  exit: rarely(0, 1, null),
  model: rarely('m', null),
  fallback: rarely(null, 'logged out'),
})
const ledger = fc.record({
  packet: rarely(A, B, null),
  planned: fc.uniqueArray(method),
  receipts: fc.array(receipt, { maxLength: 4 }),
})
const find = (path) => (path === 'gone' ? null : { sha256: A, blank: path === 'blank' })

test('a ledger is ACHIEVED exactly when the latest receipt of every planned method is flawless', () => {
  const seen = new Set()
  const whole = { path: 'whole', sha256: A }
  const flawless = (name) => ({
    method: name,
    packet: whole,
    output: whole,
    exit: 0,
    model: 'm',
    fallback: null,
  })
  fc.assert(
    fc.property(ledger, (given) => {
      const { verdict, methods } = verify(given, find)
      const latest = (name) => given.receipts.findLast((one) => one.method === name)
      const sound = given.planned.every(
        (name) => JSON.stringify(latest(name)) === JSON.stringify(flawless(name)),
      )
      expect(verdict === 'ACHIEVED').toBe(sound && given.planned.length > 0 && given.packet === A)
      for (const one of methods) expect(one.reasons.length === 0).toBe(one.verdict === 'ACHIEVED')
      seen.add(verdict)
    }),
    { seed: 7, numRuns: 2000 },
  )
  expect(seen.size).toBe(4)
})
