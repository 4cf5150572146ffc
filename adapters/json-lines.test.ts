import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { readJsonLines } from './json-lines'

const dir = mkdtempSync(join(tmpdir(), 'muster-lines-'))
const path = join(dir, 'log.jsonl')
afterAll(() => rmSync(dir, { recursive: true }))

test('each record is read once, however the writes and the batches cut the file', () => {
  const size = fc.integer({ min: 1, max: 80 })
  const records = fc.array(fc.record({ text: fc.string({ unit: 'grapheme' }) }))
  fc.assert(
    fc.property(records, size, size, (written, step, batch) => {
      const bytes = Buffer.from(written.map((record) => `${JSON.stringify(record)}\n`).join(''))
      writeFileSync(path, '')
      const read = []
      let lines = { end: 0, more: false, records: [] }
      for (let at = 0; at < bytes.length; at += step) {
        appendFileSync(path, bytes.subarray(at, at + step))
        do {
          lines = readJsonLines(path, lines.end, batch)
          read.push(...lines.records.map(({ value }) => value))
        } while (lines.more)
      }
      expect(read).toEqual(written)
    }),
    { seed: 5 },
  )
})

test('a BOM, CRLF and a damaged line cost no other record, and a shrunken file starts over', () => {
  writeFileSync(path, '\uFEFF{"a":1}\r\n{"cut\n{"b":2}\n')
  expect(readJsonLines(path, 900).records.map(({ value }) => value)).toEqual([{ a: 1 }, { b: 2 }])
  expect(readJsonLines(join(dir, 'missing'), 0)).toBeNull()
})
