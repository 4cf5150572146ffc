import { expect, test } from 'vitest'
import { MAX_BODY_BYTES, type Party } from '#shared/message'
import { addressesOf, type Draft, EMPTY_DRAFT, letterOf } from './letter'

const draft: Draft = { ...EMPTY_DRAFT, to: ['@qa'], body: ' Test it\n' }

test('a letter keeps its body as typed, and leaves out a blank topic', () => {
  expect(letterOf({ ...draft, topic: ' ', answers: { id: 'm_1', excerpt: '' } })).toEqual({
    to: ['@qa'],
    body: ' Test it\n',
    attachments: [],
    wantsResult: false,
    answers: 'm_1',
  })
})

test.each<[string, Partial<Draft>]>([
  ['Name a recipient.', { to: [] }],
  ['The message is empty.', { body: '\n' }],
  ['The message is over 256 KB', { body: 'é'.repeat(MAX_BODY_BYTES / 2 + 1) }],
  ['The topic is longer than 200 characters.', { topic: 'a'.repeat(201) }],
  ['at most 20 attachments, and this has 21.', { attachments: Array(21).fill('/a') }],
])('refuses with "%s"', (reason, changes) => {
  expect(() => letterOf({ ...draft, ...changes })).toThrow(reason)
})

test('the owner can address peers, guests, each role once, and all', () => {
  const party = (name: string, kind: Party['kind'], ...roles: string[]): Party => ({
    id: `id of ${name}`,
    name,
    kind,
    roles,
    description: '',
    runtime: null,
  })
  const parties = [
    party('owner', 'owner'),
    party('api', 'peer', 'qa', 'backend'),
    party('web', 'peer', 'qa'),
    party('ci', 'guest'),
  ]
  expect(addressesOf(parties).map(({ value, hint }) => [value, hint])).toEqual([
    ['id of api', ''],
    ['id of web', ''],
    ['id of ci', 'guest'],
    ['@backend', '1 peer'],
    ['@qa', '2 peers'],
    ['@all', 'every agent and guest'],
  ])
})
