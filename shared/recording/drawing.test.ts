import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DrawingFilter } from './drawing'

const DRAWING = [
  ...['plain ', '漢字', '\r\n', '\t', '\x0e', '\x1b[0m', '\x1b[38;2;1;2;3m', '\x1b[4:3m'],
  ...['\x1b[12;40H', '\x1b[2K', '\x1b[3;9r', '\x1b7', '\x1bM', '\x1b)0', '\x1b[?1049h', '\x1b[2 q'],
]
const ACTING = [
  ...['\x1b[c', '\x1b[>c', '\x1b[6n', '\x1b[?u', '\x1b[>1u', '\x1b[>q', '\x1b[?2026$p', '\x1b[21t'],
  ...['\x1b[>4;2m', '\x1b[?1000;1006h', '\x1b[?1004h', '\x1bZ', '\x05', '\x07', '\x9b'],
  ...['\x1b]52;c;aGk=\x07', '\x1b]8;;https://example.com\x1b\\', '\x1b]11;?\x1b\\'],
  ...['\x1bP$qm\x1b\\', '\x1b_Ga=q\x1b\\', '\x1bktitle\x1b\\'],
]

test('what draws passes and what acts does not, wherever the text is split', () => {
  const parts = fc.array(fc.constantFrom(...DRAWING, ...ACTING), { maxLength: 30, size: 'max' })
  fc.assert(
    fc.property(parts, fc.integer({ min: 1, max: 20 }), (chosen, step) => {
      const filter = new DrawingFilter()
      const pieces = chosen.join('').match(new RegExp(`.{1,${step}}`, 'gs')) ?? []
      expect(pieces.map((piece) => filter.pass(piece)).join('')).toBe(
        chosen.filter((part) => DRAWING.includes(part)).join(''),
      )
    }),
    { seed: 3, numRuns: 300 },
  )
})

test('of modes that are set together, those that draw stay', () => {
  expect(new DrawingFilter().pass('\x1b[?1003;25;2004;7l')).toBe('\x1b[?25;7l')
})

test('taking a sequence out joins no other', () => {
  const scraps = fc.array(fc.constantFrom(...'\x1b\x1b\x1b[]6nc?;\x07\x05\\P m'), {
    size: 'medium',
  })
  fc.assert(
    fc.property(scraps, (chosen) => {
      const once = new DrawingFilter().pass(chosen.join(''))
      expect(new DrawingFilter().pass(once)).toBe(once)
    }),
    { seed: 4, numRuns: 500 },
  )
})
