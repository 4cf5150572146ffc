import { Terminal } from '@xterm/headless'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cutClip, MAX_IDLE_MS } from '#shared/recording/clip'
import { Pace } from './pace'
import { caveatAt, Projector } from './projector'

const LETTERS = 'abcdefghijklmnopqrst'
const SIZE = { cols: 80, rows: 24 }

/** A letter a second, a keyframe after every fifth, and a wider terminal from the twelfth. */
const records = [...LETTERS].flatMap((letter, index) => {
  const size = index >= 12 ? { cols: 90, rows: 24 } : SIZE
  const text = LETTERS.slice(0, index)
  const at = (index + 1) * 1000
  return [
    ...(index === 12 ? [{ type: 'resize', at, ...size }] : []),
    ...(index % 5 ? [] : [{ type: 'screen', at, ...size, text, needed: false, exact: true }]),
    { type: 'output', at, bytes: Buffer.from(letter) },
  ]
})

test('after any run of seeks, the terminal shows all up to the last and nothing later', async () => {
  const { frames } = cutClip(records, { from: 0, at: 0, to: 99_000 })
  const seeks = fc.array(fc.tuple(fc.nat(21_000), fc.boolean()), { minLength: 1, maxLength: 6 })
  await fc.assert(
    fc.asyncProperty(seeks, async (plan) => {
      const terminal = new Terminal({ allowProposedApi: true })
      const projector = new Projector(terminal, frames, () => {})
      const parsed = () => new Promise((resolve) => terminal.write('', resolve))
      for (const [time, waits] of plan) {
        projector.show(time)
        if (waits) await parsed()
      }
      // What is under way, and then what was asked for meanwhile.
      await parsed()
      await parsed()
      const count = Math.floor(plan.at(-1)[0] / 1000)
      expect(terminal.buffer.active.getLine(0).translateToString(true)).toBe(
        LETTERS.slice(0, count),
      )
      if (count > 0) expect(terminal.cols).toBe(count > 12 ? 90 : 80)
    }),
    { seed: 9, numRuns: 60 },
  )
})

test('pauses are shortened, and the moment and each frame have a position of their own', () => {
  const frames = [0, 500, 60_000, 60_001].map((at) => ({ type: 'output', at, text: '' }))
  const pace = new Pace({ frames, from: 0, at: 30_000, to: 60_001 })
  expect(pace.length).toBe(501 + 2 * MAX_IDLE_MS)
  for (const time of [0, 250, 500, 30_000, 60_000, 60_001])
    expect(pace.timeAt(pace.positionOf(time))).toBe(time)
})

test('a viewer is told when the screen cannot be taken at its word', () => {
  const frames = [
    { type: 'screen', at: 10 },
    { type: 'gap', at: 20, until: 30, lost: false },
    { type: 'output', at: 30 },
    { type: 'end', at: 40, why: 'exited' },
  ]
  expect([5, 15, 25, 35, 45].map((time) => caveatAt(frames, time))).toEqual([
    'The recording begins later',
    null,
    expect.stringContaining('Muster was not running'),
    null,
    'Not running',
  ])
})
