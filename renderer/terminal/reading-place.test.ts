import headless, { type Terminal } from '@xterm/headless'
import { describe, expect, it } from 'vitest'
import { findPlace, readingPlace } from './reading-place'

async function filled(cols: number, from: number, to: number): Promise<Terminal> {
  const terminal = new headless.Terminal({ cols, rows: 10, allowProposedApi: true })
  const lines = Array.from({ length: to - from }, (_, n) => `line ${from + n} ${'x'.repeat(90)}`)
  await new Promise<void>((resolve) => terminal.write(lines.join('\r\n'), resolve))
  return terminal
}

describe('the reading place', () => {
  it('is nothing while the reader follows the output', async () => {
    expect(readingPlace((await filled(120, 0, 100)).buffer.active)).toBeNull()
  })

  it('is found again after more output and a change of width', async () => {
    const before = await filled(120, 0, 100)
    before.scrollToLine(40)
    const place = readingPlace(before.buffer.active)
    const { active } = (await filled(80, 20, 200)).buffer
    const row = place && findPlace(active, place)
    expect(active.getLine(row ?? -1)?.translateToString()).toMatch(/^line 40 /)
  })

  it('keeps its distance from the bottom when its text is gone', async () => {
    const { active } = (await filled(120, 0, 100)).buffer
    expect(findPlace(active, { text: 'gone', offset: 0, fromBottom: 7 })).toBe(active.baseY - 7)
  })
})
