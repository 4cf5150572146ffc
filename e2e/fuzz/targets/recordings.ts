import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import headless from '@xterm/headless'
import { cutClip } from '#shared/recording/clip'
import { DrawingFilter } from '#shared/recording/drawing'
import { decodeRecords, encodeRecord, type TapeRecord } from '#shared/recording/records'
import { distort, phrase } from '../mutate'
import { once, type Target } from '../target'

// biome-ignore format: a table of short words
const WORDS = [
  '\x1b[', '\x1b]', '\x1bP', '\x1b\\', '\x07', '\x18', '?', ';', '6n', 'c', '1000h', '25l', '1',
  '\x1b[6n', '\x1b]52;c;YQ==\x07', '\x1b]0;title', '\x1b[31m', '\x1b[?1049;1000h', '\x9d', '$p',
]

const released = once(() => readFileSync('shared/recording/fixtures/version-1.rec', 'latin1'))
const recordsOf = (bytes: Uint8Array): TapeRecord[] =>
  Array.from(decodeRecords(new Uint8Array(bytes)), ([record]) => record)

export const recordings: Target = {
  generate: (dice, large) =>
    dice.oneIn(2)
      ? Buffer.from(
          distort(dice, released(), ['\x01', '\x02', '\xff', '\0\0\0\0'], large),
          'latin1',
        )
      : distort(dice, phrase(dice, WORDS, 40), WORDS, large),
  async check(input, dice) {
    // As a segment. One that is cut short gives the start of what the whole one gives.
    const records = recordsOf(input)
    const start = recordsOf(input.subarray(0, dice.below(input.length)))
    assert.deepEqual(start, records.slice(0, start.length))
    assert.deepEqual(recordsOf(Buffer.concat(records.flatMap(encodeRecord))), records)
    const clip = cutClip(records, { from: 0, at: 0, to: Number.MAX_SAFE_INTEGER })
    const times = clip?.frames.map(({ at }) => at) ?? []
    assert.deepEqual(
      times,
      times.toSorted((a, b) => a - b),
    )
    if (clip) assert.equal(clip.frames[0]?.type, 'screen')

    // As a pane's output. However it is cut, its replay can only draw.
    const filter = new DrawingFilter()
    const text = dice
      .split(input)
      .map((piece) => filter.pass(piece.toString('latin1')))
      .join('')
    assert.equal(new DrawingFilter().pass(text), text, 'what is left forms a new sequence')
    if (input.length < 256) assert.equal(text, new DrawingFilter().pass(input.toString('latin1')))
    const terminal = new headless.Terminal({ allowProposedApi: true, logLevel: 'off' })
    const effects: unknown[] = []
    for (const listen of [terminal.onData, terminal.onTitleChange])
      listen((data) => effects.push(data))
    terminal.onBell(() => effects.push('bell'))
    await new Promise<void>((resolve) => terminal.write(text.slice(0, 20_000), resolve))
    assert.deepEqual([effects, terminal.modes.mouseTrackingMode], [[], 'none'])
    terminal.dispose()
  },
}
