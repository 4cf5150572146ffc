import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ControlParser, MAX_PENDING_BYTES } from './parser'

function parse(chunks) {
  const seen = []
  const parser = new ControlParser({
    block: ({ ok, requested, lines }) => seen.push({ ok, requested, lines: lines.map(String) }),
    output: (pane, bytes) => seen.push({ pane, bytes: [...bytes] }),
    notification: (name, rest) => seen.push({ name, rest }),
  })
  for (const chunk of chunks) parser.push(chunk)
  return seen
}

const escaped = (bytes) =>
  Buffer.from(
    bytes.flatMap((byte) =>
      byte < 32 || byte === 92
        ? [...Buffer.from(`\\${byte.toString(8).padStart(3, '0')}`)]
        : [byte],
    ),
  )

const output = fc.tuple(fc.boolean(), fc.array(fc.nat(255))).map(([extended, bytes]) => ({
  wire: Buffer.concat([
    Buffer.from(extended ? '%extended-output %3 12 : ' : '%output %3 '),
    escaped(bytes),
    Buffer.from('\n'),
  ]),
  event: { pane: '%3', bytes },
}))

const lookalike = fc.constantFrom(
  '%end 1 2 1',
  '%end 17 9 1 ',
  '%exit',
  '%begin 17 9 1',
  '%output %3 x',
  '',
)
const block = fc
  .tuple(fc.boolean(), fc.boolean(), fc.array(fc.oneof(lookalike, fc.string({ unit: 'grapheme' }))))
  .map(([ok, requested, lines]) => {
    const fields = `17 9 ${Number(requested)}`
    const all = [`%begin ${fields}`, ...lines, `${ok ? '%end' : '%error'} ${fields}`]
    return { wire: Buffer.from(`${all.join('\n')}\n`), event: { ok, requested, lines } }
  })

const notification = fc.constant({
  wire: Buffer.from('%pause %3\n'),
  event: { name: '%pause', rest: '%3' },
})

test('any stream, cut anywhere, gives the same events', () => {
  fc.assert(
    fc.property(
      fc.array(fc.oneof(output, block, notification)),
      fc.array(fc.nat()),
      (items, cuts) => {
        const wire = Buffer.concat(items.map((item) => item.wire))
        const ends = [
          ...cuts.map((cut) => cut % (wire.length + 1)).sort((a, b) => a - b),
          wire.length,
        ]
        const chunks = ends.map((end, index) => wire.subarray(ends[index - 1] ?? 0, end))
        expect(parse(chunks)).toEqual(items.map((item) => item.event))
      },
    ),
    { seed: 1, numRuns: 300 },
  )
})

test('a line without end is refused', () => {
  const megabyte = Buffer.alloc(1024 * 1024, 'x')
  expect(() => parse(Array(MAX_PENDING_BYTES / megabyte.length + 1).fill(megabyte))).toThrow(
    /endless/,
  )
})
