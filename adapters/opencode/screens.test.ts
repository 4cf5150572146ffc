import { expect, test } from 'vitest'
import busy from './fixtures/busy-queued.ansi?raw'
import ready from './fixtures/ready.ansi?raw'
import { readComposer, readView } from './screens'

test('the home screen, a session and an empty pane are told apart', () => {
  expect([ready, busy, '\n\n'].map(readView)).toEqual(['home', 'session', 'loading'])
})

test('the home screen is known with a draft on it', () => {
  expect(readView(ready.replace('Ask anything', 'a draft'))).toBe('home')
})

test('a draft is told from the placeholder, past messages and the sidebar', () => {
  const session = (text: string, edge = '╹▀▀▀▀▀▀▀▀▀▀▀▀▀'): string =>
    `  ┃  a message\n\n  ┃\n  ┃  ${text}\n  ┃\n  ┃  Build\n  ${edge}\n  ctrl+p commands`
  const empty = [ready, busy, session('               sidebar'), session('', '')]
  const drafts = [ready.replace('Ask anything', 'a draft'), session('a'), session('a', '')]
  for (const screen of empty) expect(readComposer(screen)).toBe('empty')
  for (const screen of drafts) expect(readComposer(screen)).toBe('draft')
  expect(readComposer('\n\n')).toBe('absent')
})
