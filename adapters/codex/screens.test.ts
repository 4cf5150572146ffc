import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { plainRows } from '../screen'
import { explainExit, readBootScreen, readComposer } from './screens'

const screen = (name: string): string =>
  readFileSync(join(import.meta.dirname, 'fixtures', `${name}.ansi`), 'utf8')

const dialog = (title: RegExp): object => ({
  type: 'dialog',
  title: expect.stringMatching(title),
})

test.each([
  ['ready', { type: 'prompt' }],
  ['fullscreen-yolo', { type: 'prompt' }],
  ['trust', dialog(/^Trust this folder\?$/)],
  ['shaded-empty', { type: 'prompt' }],
  ['shaded-draft', { type: 'prompt' }],
  ['shaded-trust', dialog(/^Trust this folder\?$/)],
  ['shaded-model', dialog(/^Select Model and Effort$/)],
  ['shaded-exec', dialog(/^Would you like to run the following command\?$/)],
  ['login', { type: 'hopeless', reason: expect.stringContaining('codex login') }],
  ['resume-locked', { type: 'hopeless', reason: expect.stringContaining('another Codex') }],
  ['update', dialog(/^Update available/)],
  ['model-migration', dialog(/^Meet GPT/)],
  ['hook-trust', dialog(/^Hooks need review/)],
  ['approval-exec', dialog(/./)],
])('at boot, %s reads as %j', (name, reading) => {
  expect(readBootScreen(screen(name))).toMatchObject(reading)
})

test('a composer with no status line is still loading', () => {
  const early = screen('ready').replace(/^.*default.*\n/m, '')
  expect(readBootScreen(early)).toEqual({ type: 'loading' })
})

test.each([
  ['ready', 'empty'],
  ['pasted', 'draft'],
  ['approval-exec', 'absent'],
  ['approval-mcp', 'absent'],
  ['new-dialog', 'absent'],
  ['shaded-empty', 'empty'],
  ['shaded-after', 'empty'],
  ['shaded-draft', 'draft'],
  ['shaded-popup', 'draft'],
  ['shaded-exec', 'absent'],
  ['shaded-model', 'absent'],
])('the composer of %s is %s', (name, state) => {
  expect(readComposer(screen(name))).toBe(state)
})

test('a pane that was ended for want of its server says so', () => {
  const lastScreen = (name: string): string => plainRows(screen(name)).join('\n')
  expect(explainExit(lastScreen('remote-disconnected'), null)).toBe("Codex's app-server ended.")
  expect(explainExit(lastScreen('ready'), null)).toBeNull()
})
