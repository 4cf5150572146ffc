import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MAX_SCHEDULED_LENGTH } from '#shared/schedule'
import { Lines, MAX_LINE_LENGTH, MAX_MESSAGES_A_MINUTE } from './lines'

test('every line is sent in order or counted, within the rate and the size, however it is cut up', () => {
  const bursts = fc.array(fc.tuple(fc.nat(300), fc.nat(300), fc.nat(40_000), fc.nat()), {
    maxLength: 15,
  })
  const property = fc.property(bursts, (all) => {
    const lines = new Lines()
    const sent = []
    let [now, printed] = [0, 0]
    const drain = () => {
      for (let next = lines.take(now); next?.text; next = lines.take(now))
        sent.push({ ...next, now })
    }
    for (const [count, width, pause, cut] of all) {
      const output = Array.from(
        { length: count },
        () => `${printed++} ${'x'.repeat(width)}\r\n`,
      ).join('')
      const at = cut % (output.length + 1)
      lines.add(output.slice(0, at))
      lines.add(output.slice(at))
      drain()
      now += pause
    }
    now += 60_000
    drain()

    let next = 0
    for (const line of sent.flatMap(({ text }) => text.split('\n'))) {
      const [, dropped] = /^\((\d+) more/.exec(line) ?? []
      if (dropped) next += Number(dropped)
      else expect(Number.parseInt(line, 10)).toBe(next++)
    }
    expect(next).toBe(printed)
    for (const [index, message] of sent.entries()) {
      expect(message.text.length).toBeLessThanOrEqual(MAX_SCHEDULED_LENGTH)
      expect(
        message.now - (sent[index - MAX_MESSAGES_A_MINUTE]?.now ?? -Infinity),
      ).toBeGreaterThanOrEqual(60_000)
    }
  })
  fc.assert(property, { seed: 9, numRuns: 50 })
})

test('an endless line is cut, and control characters stay text', () => {
  const lines = new Lines()
  for (let count = 0; count < 100; count++) lines.add('y'.repeat(10_000))
  lines.add('\na\0b')
  lines.end()
  expect(lines.take(0).text).toHaveLength(MAX_LINE_LENGTH)
  expect(lines.take(0)).toEqual({ text: 'a<U+0000>b' })
  expect(lines.take(0)).toBeNull()
})
