import { describe, expect, test } from 'vitest'
import type { Peer } from '#shared/peer'
import { examplePeer } from './example-peer'
import { byUrgency, groupPeers, neighbour, reordered, span } from './order'
import type { Standing } from './standing'

const repo = (root: string): Pick<Peer, 'repository'> => ({ repository: { root, branch: 'main' } })

const fleet = [
  examplePeer('web', { position: 2, since: 9, ...repo('/src/shop') }),
  examplePeer('api', { position: 0, ...repo('/src/shop') }),
  examplePeer('deploy', { position: 1, since: 5, ...repo('/src/infra') }),
  examplePeer('notes', { position: 3 }),
  examplePeer('lead', { position: 4, pinned: true, ...repo('/src/shop') }),
]

describe('groupPeers', () => {
  test('puts the pinned first, then each repository where its first peer stands', () => {
    expect(groupPeers(fleet).map(({ title, peers }) => [title, ...peers.map((p) => p.id)])).toEqual(
      [
        ['Pinned', 'lead'],
        ['shop', 'api', 'web'],
        ['infra', 'deploy'],
        ['No repository', 'notes'],
      ],
    )
  })

  test('tells apart two repositories of one name', () => {
    const peers = [examplePeer('a', repo('/work/app')), examplePeer('b', repo('/forks/app'))]
    expect(groupPeers(peers).map((group) => group.title)).toEqual(['work/app', 'forks/app'])
  })
})

test('byUrgency lifts the longest wait, then failures, and leaves the rest in order', () => {
  const standings: Record<string, Standing> = {
    web: 'needs-you',
    deploy: 'needs-you',
    notes: 'failed',
    api: 'working',
  }
  const sorted = byUrgency(fleet, (peer) => standings[peer.id] ?? 'asleep')
  expect(sorted.map((peer) => peer.id)).toEqual(['deploy', 'web', 'notes', 'lead', 'api'])
})

test.each([
  ['api', 'web', ['lead', 'web', 'api', 'deploy', 'notes']],
  ['web', 'api', ['lead', 'web', 'api', 'deploy', 'notes']],
  ['web', 'deploy', ['lead', 'deploy', 'api', 'web', 'notes']],
  ['notes', 'web', ['lead', 'notes', 'api', 'web', 'deploy']],
  ['api', 'lead', null],
  ['api', 'api', null],
  ['gone', 'api', null],
])('moving %s onto %s gives %j', (moved, target, expected) => {
  expect(reordered(fleet, moved, target)).toEqual(expected)
})

test('neighbour wraps round, and starts at an end', () => {
  const ids = ['a', 'b', 'c']
  expect([neighbour(ids, 'c', 1), neighbour(ids, 'a', -1)]).toEqual(['a', 'c'])
  expect([neighbour(ids, null, 1), neighbour(ids, 'gone', -1)]).toEqual(['a', 'c'])
  expect(neighbour([], null, 1)).toBeUndefined()
})

test('span runs in either direction, and shrinks to one without an anchor', () => {
  expect(span(['a', 'b', 'c', 'd'], 'c', 'a')).toEqual(['a', 'b', 'c'])
  expect(span(['a', 'b'], 'gone', 'b')).toEqual(['b'])
})
