import { expect, test } from 'vitest'
import type { Peer } from '#shared/peer'
import { examplePeer } from '../peers/example-peer'
import { type Mark, markOf, needsReload } from './marks'

const status = { state: 'live', pid: 1, activity: 'working', detail: null } as const
const drifted = { drifted: true, problem: null }
const broken = { drifted: false, problem: 'notes.md is binary.' }
const reloadWaitsFor = 'its turn to end'

test.each<[string, Partial<Peer>, Mark | null, boolean]>([
  ['up to date', { status }, null, false],
  ['drifted', { status, prompt: drifted }, 'older', true],
  ['just ended, and not yet looked at again', { prompt: drifted, reloadWaitsFor }, null, false],
  ['about to be reloaded', { status, prompt: drifted, reloadWaitsFor }, 'waiting', false],
  ['waiting, though the edit was undone', { status, reloadWaitsFor }, 'waiting', false],
  ['waiting on a broken prompt', { status, prompt: broken, reloadWaitsFor }, 'problem', false],
  ['asleep with a broken prompt', { prompt: broken }, 'problem', false],
])('a peer that is %s', (_, changes, mark, reloadable) => {
  const peer = examplePeer('api', changes)
  expect([markOf(peer), needsReload(peer)]).toEqual([mark, reloadable])
})
