import { expect, test } from 'vitest'
import type { Correspondence } from '#shared/message'
import { conversationsOf, matching } from './conversations'
import { exampleMessage } from './example-message'

const between = (a: string, b: string, changes: Partial<Correspondence> = {}): Correspondence => ({
  sides: [
    { id: a, name: a, sent: 2 },
    { id: b, name: b, sent: 3 },
  ],
  latest: { ...exampleMessage(a, b), excerpt: 'Ship it' },
  waiting: 0,
  failed: 0,
  owed: 0,
  held: false,
  ...changes,
})

const all = conversationsOf(
  [
    between('owner', 'web', { waiting: 3, owed: 1 }),
    between('api', 'web', { waiting: 1, failed: 2, held: true }),
    between('api', 'docs'),
  ],
  [exampleMessage('web', 'owner')],
)

test('what waits for the owner is unread, and the rest is waiting', () => {
  expect(all.map(({ title, flags }) => [title, ...flags.map(({ words }) => words)])).toEqual([
    ['web and you', '1 unread', '2 waiting', '1 owed'],
    ['api and web', 'held', '2 failed', '1 waiting'],
    ['api and docs'],
  ])
})

test.each([
  [[], 'UNREAD', ['web and you']],
  [[], 'api ship held', ['api and web']],
  [['docs', 'owner'], '', ['web and you', 'api and docs']],
  [['docs'], 'web', []],
])('with %j selected, %j finds %j', (chosen, query, titles) => {
  expect(matching(all, chosen, query).map(({ title }) => title)).toEqual(titles)
})
