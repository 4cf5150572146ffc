import { expect, test } from 'vitest'
import busy from './fixtures/busy-queued.ansi?raw'
import ready from './fixtures/ready.ansi?raw'
import { readView } from './screens'

test('the home screen, a session and an empty pane are told apart', () => {
  expect([ready, busy, '\n\n'].map(readView)).toEqual(['home', 'session', 'loading'])
})

test('the home screen is known with a draft on it', () => {
  expect(readView(ready.replace('Ask anything', 'a draft'))).toBe('home')
})
