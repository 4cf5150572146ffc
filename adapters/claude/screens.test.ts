import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readBootScreen } from './boot-screens'
import { readComposer } from './composer'

/** Screens captured from Claude Code 2.1.358 with `tmux capture-pane -e`. */
const recorded = (name) =>
  readFileSync(join(import.meta.dirname, 'fixtures', `${name}.ansi`), 'utf8')

test.each([
  ['boot-trust', 'Trust this folder?'],
  ['boot-several-mcp', '2 new MCP servers found in this project'],
  ['boot-settings-error', 'Settings Error'],
])('%s holds up the boot', (name, title) => {
  expect(readBootScreen(recorded(name))).toEqual({ type: 'dialog', title })
})

test.each(['ready-inline', 'ready-manual', 'ready-bypass', 'long-name'])(
  '%s is a prompt, whatever is quoted above it',
  (name) => {
    expect(readBootScreen(recorded(name))).toEqual({ type: 'prompt' })
    const quoted = `${recorded('boot-trust')}\nNot logged in · run /login\n\n${recorded(name)}`
    expect(readBootScreen(quoted)).toEqual({ type: 'prompt' })
  },
)

test.each(['boot-offline-fresh-home', 'root-bypass-refused'])('%s waits for no key', (name) => {
  expect(readBootScreen(recorded(name))).toEqual({ type: 'loading' })
})

test.each([
  ['ready-inline', { state: 'empty' }],
  ['busy', { state: 'empty' }],
  ['busy-queued', { state: 'empty' }],
  ['ghost-suggestion', { state: 'empty' }],
  ['ghost-after-api-error', { state: 'empty' }],
  ['draft-human', { state: 'draft', text: 'half typed', stashed: false }],
  ['draft-large-paste', { state: 'draft', text: expect.stringContaining('[Pasted text') }],
  ['modal-disarmed-by-draft', { state: 'draft', text: '1' }],
  ['long-name', { state: 'empty' }],
  ['tall-draft', { state: 'draft', text: expect.stringContaining('line 30') }],
  ['tall-draft-fullscreen', { state: 'draft', text: expect.stringContaining('line 30') }],
  ['history-search', { state: 'absent' }],
  ['suspended', { state: 'absent' }],
  ['transcript', { state: 'absent' }],
  ['modal-bash', { state: 'absent' }],
  ['modal-ask-user-question', { state: 'absent' }],
  ['rewind-double-escape', { state: 'absent' }],
  ['theme-picker', { state: 'absent' }],
])('the composer in %s', (name, composer) => {
  expect(readComposer(recorded(name))).toMatchObject(composer)
})

test('one typed character under the cursor is a draft, and a colour is not dimness', () => {
  const rule = '─'.repeat(80)
  for (const typed of ['\x1b[7mx\x1b[0m', '\x1b[38;5;2mx\x1b[39m', '\x1b[38;2;2;2;2mx']) {
    expect(readComposer(`${rule}\n❯\u00a0${typed}\n${rule}`)).toMatchObject({
      state: 'draft',
      text: 'x',
    })
  }
})
