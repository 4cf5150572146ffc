import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeRecords, encodeRecord, textOf } from './records'

const at = fc.integer({ min: 0, max: 2 ** 45 })
const size = { cols: fc.integer({ min: 1, max: 1000 }), rows: fc.integer({ min: 1, max: 500 }) }
const of = (type, fields) => fc.record({ type: fc.constant(type), at, ...fields })
const record = fc.oneof(
  of('output', { bytes: fc.uint8Array({ maxLength: 300 }) }),
  of('screen', {
    ...size,
    text: fc.string({ unit: 'binary' }),
    needed: fc.boolean(),
    exact: fc.boolean(),
  }),
  of('resize', size),
  of('gap', { until: at, lost: fc.boolean() }),
  of('end', { why: fc.constantFrom('exited', 'off') }),
)

const encode = (records) => new Uint8Array(Buffer.concat(records.flatMap(encodeRecord)))
const decode = (bytes) => Array.from(decodeRecords(bytes), ([decoded]) => decoded)

test('records come back as they were, and a segment cut anywhere gives its whole ones', () => {
  fc.assert(
    fc.property(fc.array(record), fc.nat(), (records, cut) => {
      const bytes = encode(records)
      expect(decode(bytes)).toEqual(records)
      const length = cut % (bytes.length + 1)
      const whole = records.filter(
        (_, index) => encode(records.slice(0, index + 1)).length <= length,
      )
      expect(decode(bytes.subarray(0, length))).toEqual(whole)
    }),
    { seed: 1 },
  )
})

test('damage ends a segment, and a record of an unknown type is passed over', () => {
  const end = { type: 'end', at: 2, why: 'off' }
  expect(decode(encode([{ type: 'applause', at: 1 }, end]))).toEqual([end])
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 100, size: 'max' }), (junk) => {
      expect(decode(Buffer.concat([encode([end]), junk]))).toEqual([end])
    }),
    { seed: 2 },
  )
})

test('what version 1 stored opens whole', () => {
  const segment = readFileSync(new URL('fixtures/version-1.rec', import.meta.url))
  const records = [...decodeRecords(segment)].map(([one]) => one)
  expect(records.map(({ type }) => type)).toEqual([
    'screen',
    'output',
    'resize',
    'gap',
    'checkpoint',
    'end',
  ])
  expect([records[1].at, textOf(records[1].bytes)]).toEqual([1500, 'café\r\n'])
})
