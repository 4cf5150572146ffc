import { expect, test } from 'vitest'
import { asciicastLines } from './asciicast'
import { cutClip } from './clip'
import { nearest } from './load'

const RESET = '\x1bc\x1b[?25h'
const screen = (at, text, flags = {}) => ({
  type: 'screen',
  at,
  text,
  cols: 80,
  rows: 24,
  needed: false,
  exact: true,
  ...flags,
})
const output = (at, text) => ({ type: 'output', at, bytes: Buffer.from(text) })
const cast = (records, span) =>
  [...asciicastLines(cutClip(records, span), 'api', 'here')].map((line) => JSON.parse(line))

test('what came before the span sets the scene at its start, and nothing after it is kept', () => {
  const records = [
    screen(1000, 'scene'),
    output(2000, 'early \x1b[3'),
    output(6000, '1mred'),
    { type: 'resize', at: 6500, cols: 100, rows: 30 },
    output(7250, 'after'),
    output(9001, 'late'),
  ]
  expect(cast(records, { from: 5000, at: 6000, to: 9000 })).toEqual([
    { version: 2, width: 80, height: 24, timestamp: 5, idle_time_limit: 2, title: 'api' },
    [0, 'o', `${RESET}scene`],
    [0, 'o', 'early '],
    [1, 'o', '\x1b[31mred'],
    [1, 'm', 'here'],
    [1.5, 'r', '100x30'],
    [2.25, 'o', 'after'],
  ])
})

test('a keyframe is drawn only where the output does not lead to it', () => {
  const records = [
    screen(1, 'first', { exact: false }),
    screen(2, 'hasty', { exact: false }),
    screen(3, 'repair'),
    screen(4, 'same'),
    screen(5, 'after a loss', { needed: true }),
  ]
  const drawn = cast(records, { from: 0, at: 9, to: 9 }).filter((event) => event[1] === 'o')
  expect(drawn.map(([, , text]) => text.replace(RESET, ''))).toEqual([
    'first',
    'repair',
    'after a loss',
  ])
})

test('a launch that ended before the span is left out, and the moment stays in', () => {
  const ended = [screen(1, 'old'), { type: 'end', at: 2, why: 'exited' }]
  const span = { from: 10, at: 20, to: 99 }
  expect(cutClip(ended, span)).toBeNull()
  expect(cutClip([...ended, screen(30, 'new')], span)).toMatchObject({
    from: 20,
    to: 30,
    frames: [{ at: 30, text: `${RESET}new` }],
  })
})

test('a budget keeps the segments nearest to the moment, and always its own', () => {
  const segments = [10, 20, 30, 40, 50].map((start) => ({ start, bytes: 100 }))
  const starts = (at, budget) => nearest(segments, at, budget).map(({ start }) => start)
  expect(starts(35, 1)).toEqual([30])
  expect(starts(35, 300)).toEqual([20, 30, 40])
  expect(starts(55, 300)).toEqual([30, 40, 50])
  expect(starts(5, Number.POSITIVE_INFINITY)).toHaveLength(5)
  expect(nearest([], 5, 100)).toEqual([])
})
