import { expect, test } from 'vitest'
import { examplePeer } from './example-peer'
import { matchesFilter } from './filter'

const peer = examplePeer('api', {
  task: 'Fix the Refund path',
  repository: { root: '/src/shop', branch: 'feature/orders' },
})

test.each([
  ['', true],
  ['  API ', true],
  ['shop refund', true],
  ['orders needs you', true],
  ['api billing', false],
  ['is:needs-you', true],
  ['is:api', false],
  ['yolo', false],
  ['null', false],
  ['.*', false],
])('the filter %j matches: %s', (filter, expected) => {
  expect(matchesFilter(filter, peer, 'needs-you')).toBe(expected)
})
