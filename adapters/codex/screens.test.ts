import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readBootScreen, readComposer } from './screens'

const screen = (name: string): string =>
  readFileSync(join(import.meta.dirname, 'fixtures', `${name}.ansi`), 'utf8')

const forTheOwner = (title: RegExp): object => ({
  type: 'dialog',
  title: expect.stringMatching(title),
  accept: null,
})

test.each([
  ['ready', { type: 'prompt' }],
  ['fullscreen-yolo', { type: 'prompt' }],
  ['trust', { type: 'dialog', accept: { trust: 'folder', key: '\r' } }],
  ['login', { type: 'hopeless', reason: expect.stringContaining('codex login') }],
  ['resume-locked', { type: 'hopeless', reason: expect.stringContaining('another Codex') }],
  ['update', forTheOwner(/^Update available/)],
  ['model-migration', forTheOwner(/^Meet GPT/)],
  ['hook-trust', forTheOwner(/^Hooks need review/)],
  ['approval-exec', forTheOwner(/./)],
])('at boot, %s reads as %j', (name, reading) => {
  expect(readBootScreen(screen(name))).toMatchObject(reading)
})

test('a composer with no status line is still loading', () => {
  const early = screen('ready').replace(/^.*default.*\n/m, '')
  expect(readBootScreen(early)).toEqual({ type: 'loading' })
})

test('a request that quotes the trust dialog is not answered', () => {
  const quoting = `Trust this folder?\n› 1. Trust and continue\n${screen('approval-exec')}`
  expect(readBootScreen(quoting)).toMatchObject({ type: 'dialog', accept: null })
})

test.each([
  ['ready', 'empty'],
  ['pasted', 'draft'],
  ['approval-exec', 'absent'],
  ['approval-mcp', 'absent'],
  ['new-dialog', 'absent'],
])('the composer of %s is %s', (name, state) => {
  expect(readComposer(screen(name))).toBe(state)
})
