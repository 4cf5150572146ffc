import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_SETTINGS } from '#shared/settings'
import { SettingsFile } from './settings-file'

function open(content) {
  const dir = mkdtempSync(join(tmpdir(), 'muster-settings-'))
  const path = join(dir, 'settings.json')
  if (content !== undefined) writeFileSync(path, content)
  const notices = []
  const file = new SettingsFile(path, (text) => notices.push(text))
  onTestFinished(() => {
    file.close()
    rmSync(dir, { recursive: true })
  })
  return { file, dir, path, notices }
}

test("a change keeps the owner's comments and unknown keys", () => {
  const { file, path, notices } = open(
    '\ufeff{\r\n  // big\r\n  "fontSize": 16,\r\n  "later": 1,\r\n}\r\n',
  )
  expect(file.update({ theme: 'dark' })).toEqual({
    ...DEFAULT_SETTINGS,
    fontSize: 16,
    theme: 'dark',
  })
  expect(readFileSync(path, 'utf8')).toMatch(/\/\/ big[\s\S]*"later": 1/)
  expect(notices).toEqual([])
})

test('a first change makes the file', () => {
  const { file, path } = open()
  file.update({ fontSize: 20 })
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ fontSize: 20 })
})

test('one wrong value is named, and the others apply', () => {
  const { file, notices } = open('{ "theme": "pink", "fontSize": 16 }')
  expect(file.current).toEqual({ ...DEFAULT_SETTINGS, fontSize: 16 })
  expect(notices).toEqual([expect.stringContaining('theme')])
})

test('an edit applies live, and one that is half done changes and moves nothing', async () => {
  const { file, dir, path, notices } = open('{}')
  writeFileSync(path, '{ "fontSize": 18 }')
  await expect.poll(() => file.current.fontSize).toBe(18)
  writeFileSync(path, '{\n"fontSize": ')
  await expect.poll(() => notices[0]).toContain('line 2')
  expect(file.current.fontSize).toBe(18)
  expect(readdirSync(dir)).toEqual(['settings.json'])

  expect(file.update({ theme: 'light' })).toMatchObject({ fontSize: 18, theme: 'light' })
  expect(readdirSync(dir)).toHaveLength(2)
})
