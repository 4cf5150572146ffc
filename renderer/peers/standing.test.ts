import { expect, test } from 'vitest'
import type { Activity, PeerStatus } from '#shared/peer'
import { examplePeer } from './example-peer'
import { describeExit, standingOf } from './standing'

const running = (state: 'starting' | 'live', activity: Activity): PeerStatus => ({
  state,
  activity,
  pid: 1,
  detail: null,
})

test('a boot dialog needs the owner, though the peer is still starting', () => {
  const peer = examplePeer('a', { status: running('starting', 'needs-you') })
  expect(standingOf(peer, 'agent', false)).toBe('needs-you')
})

test('a waiting request outranks whatever the peer reports', () => {
  const peer = examplePeer('a', { status: running('live', 'working') })
  expect(standingOf(peer, 'agent', true)).toBe('needs-you')
})

test('an idle peer is done until its reply is seen', () => {
  const status = running('live', 'idle')
  expect(standingOf(examplePeer('a', { status, unread: 1 }), 'agent', false)).toBe('done')
  expect(standingOf(examplePeer('a', { status }), 'agent', false)).toBe('idle')
})

test('without evidence an agent is unknown, and a program is running', () => {
  const peer = examplePeer('a', { status: running('live', 'unknown') })
  expect(standingOf(peer, 'agent', false)).toBe('unknown')
  expect(standingOf(peer, 'program', false)).toBe('running')
})

test('an exit names its status, its signal, or the loss of tmux', () => {
  expect(describeExit({ at: 0, status: 0, signal: null })).toBe('exited with status 0')
  expect(describeExit({ at: 0, status: null, signal: 'SIGKILL' })).toContain('SIGKILL')
  expect(describeExit({ at: 0, status: null, signal: null })).toContain('tmux')
})
