import { expect, test } from 'vitest'
import type { Message } from '#shared/message'
import { exampleMessage } from './example-message'
import { describeCopies, describeOwing, statusOf } from './wording'

const asked = (to: string, changes: Partial<Message> = {}): Message =>
  exampleMessage('lead', to, { wantsResult: true, status: 'delivered', ...changes })

test('a broadcast names who still owes, and not who answered or never got it', () => {
  const copies = [
    asked('api', { answeredBy: 'm_1' }),
    asked('web'),
    asked('docs', { status: 'queued' }),
    asked('old', { status: 'failed' }),
  ]
  expect(describeCopies(copies)).toBe(
    'Sent to 4 · 1 answered · 1 failed · web and docs owe a result',
  )
  expect(describeCopies(copies.map((copy) => ({ ...copy, wantsResult: false })))).toBe(
    'Sent to 4 · 2 delivered · 1 failed',
  )
})

test.each([
  [['api'], 'api owes a result'],
  [['owner'], 'you owe a result'],
  [[...'abcdefgh'], 'a, b, c, d, e and 3 more owe a result'],
])('%j: %s', (names, words) => {
  expect(describeOwing(names.map((name) => asked(name)))).toBe(words)
})

test("the owner's mail is unread or read", () => {
  expect(statusOf(asked('owner', { status: 'queued' })).words).toBe('unread')
  expect(statusOf(asked('owner')).words).toBe('read')
})
