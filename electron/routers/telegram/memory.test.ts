import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Memory } from './memory'

test('an offset outlasts a restart, but not a quiet week, another bot or damage', () => {
  const folder = mkdtempSync(join(tmpdir(), 'muster-bot-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  new Memory(folder, 1).note({ offset: { next: 500, at: 0 } })
  expect(new Memory(folder, 1).offsetAt(86_400_000)).toBe(500)
  expect(new Memory(folder, 1).offsetAt(7 * 86_400_000)).toBeUndefined()
  expect(new Memory(folder, 2).offsetAt(0)).toBeUndefined()
  writeFileSync(join(folder, 'bot-1.json'), '{"cards": 3}')
  expect(new Memory(folder, 1).facts.cards).toEqual([])
  expect(readdirSync(folder)).toEqual([expect.stringContaining('bot-1.json.damaged-')])
})
