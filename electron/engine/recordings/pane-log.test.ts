import { appendFileSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { LOG_FILE } from '../tmux/log'
import { PaneLog } from './pane-log'

function scratchLog() {
  const dir = mkdtempSync(join(tmpdir(), 'muster-log-'))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const path = join(dir, LOG_FILE)
  return { dir, path, rotate: () => renameSync(path, `${path}.1`) }
}

const textOf = ({ pieces }) => pieces.map(({ bytes }) => String(bytes)).join('')

test('each character is read once and whole, however writes and rotations split it', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '漢', '😀'), minLength: 10 })
  const steps = fc.array(fc.tuple(fc.nat(5), fc.nat(5), fc.boolean()))
  await fc.assert(
    fc.asyncProperty(text, steps, async (written, plan) => {
      const { dir, path, rotate } = scratchLog()
      let rest = Buffer.from(written)
      const write = (count) => {
        appendFileSync(path, rest.subarray(0, count))
        rest = rest.subarray(count)
      }
      let [read, cursor] = ['', null]
      let filled = false
      for (const [before, after, rotates] of [...plan, [999, 0, false]]) {
        // Only a file that holds something is rotated, and the reader has seen some of it.
        const full = rotates && filled
        write(before)
        if (full) rotate()
        write(after)
        filled = statSync(path).size > 0
        const news = await new PaneLog(dir).since(cursor)
        expect(news.lost).toBe(false)
        read += textOf(news)
        cursor = news.cursor
      }
      expect(read).toBe(written)
    }),
    { seed: 6, numRuns: 50 },
  )
})

test('a log that has gone past the cursor gives what it has, and says that some is lost', async () => {
  const { dir, path, rotate } = scratchLog()
  writeFileSync(path, 'first')
  const { cursor } = await new PaneLog(dir).since(null)
  appendFileSync(path, ' and more')
  rotate()
  writeFileSync(path, ', next')
  const joined = await new PaneLog(dir).since(cursor)
  expect([textOf(joined), joined.lost]).toEqual([' and more, next', false])

  // The same inode, with other content.
  writeFileSync(`${path}.1`, 'much later')
  const log = new PaneLog(dir)
  rmSync(dir, { recursive: true })
  const news = await log.since(cursor)
  expect([textOf(news), news.lost]).toEqual(['much later, next', true])
})
