import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openPageFiles } from './page-files'

function build(): string {
  const root = mkdtempSync(join(tmpdir(), 'muster-page-'))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  mkdirSync(join(root, 'page', 'assets'), { recursive: true })
  writeFileSync(join(root, 'page', 'assets', 'view.js'), 'the first build')
  writeFileSync(join(root, 'page', 'assets', 'mono.woff2'), 'glyphs')
  writeFileSync(join(root, 'outside.js'), 'not of the page')
  return join(root, 'page')
}

test('serves the files of the page and no others', () => {
  const read = openPageFiles(build())
  expect(read('/assets/mono.woff2')).toEqual({
    mimeType: 'font/woff2',
    data: Buffer.from('glyphs'),
  })
  for (const path of ['/../outside.js', '/assets', '/missing.js', '']) expect(read(path)).toBeNull()
})

test('serves its own code, again and again, after a new build has replaced it', () => {
  const folder = build()
  const read = openPageFiles(folder)
  rmSync(folder, { recursive: true })
  expect(String(read('/assets/view.js')?.data)).toBe('the first build')
  expect(String(read('/assets/view.js')?.data)).toBe('the first build')
  expect(read('/assets/mono.woff2')).toBeNull()
})
