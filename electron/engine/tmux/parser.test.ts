import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { ControlParser, MAX_LINE_BYTES, MAX_REPLY_BYTES, MAX_REPLY_LINES } from './parser'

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

const MEGABYTE = Buffer.alloc(2 ** 20, 'x')
const BEGIN = Buffer.from('%begin 1 2 1\n')
const megabytes = (bytes) => Array(bytes / MEGABYTE.length).fill(MEGABYTE)

test.each([
  ['a line of over 4 MB', [...megabytes(MAX_LINE_BYTES), Buffer.from('x')]],
  ['a line of over 4 MB', [Buffer.from(`${'x'.repeat(MAX_LINE_BYTES + 1)}\n`)]],
  ['a reply of over 256 MB', [BEGIN, ...megabytes(MAX_REPLY_BYTES), Buffer.from('x')]],
  ['a reply of over 200000 lines', [BEGIN, Buffer.alloc(MAX_REPLY_LINES + 2, '\n')]],
])('%s is refused, and nothing after it is believed', (words, chunks) => {
  const heard = vi.fn()
  const parser = new ControlParser({ block: heard, output: heard, notification: heard })
  for (const chunk of chunks.slice(0, -1)) parser.push(chunk)
  expect(() => parser.push(chunks.at(-1))).toThrow(`tmux sent ${words}.`)
  parser.push(Buffer.from('\n%output %1 forged\n%exit\n'))
  expect(heard).not.toHaveBeenCalled()
})

test('a line of a reply may be longer, since a capture joins wrapped rows', () => {
  const [{ lines }] = parse([
    BEGIN,
    ...megabytes(2 * MAX_LINE_BYTES),
    Buffer.from('\n%end 1 2 1\n'),
  ])
  expect(lines.map((line) => line.length)).toEqual([2 * MAX_LINE_BYTES])
})

test('extended output with no colon carries no data', () => {
  expect(parse([Buffer.from('%extended-output %3 12345\n')])).toEqual([])
})
