import { describe, expect, it } from 'vitest'
import type { Approval } from '#shared/approval'
import type { Activity, Peer } from '#shared/peer'
import { examplePeer } from '../../../renderer/peers/example-peer'
import { agendaOf } from './matters'

const live = (name: string, activity: Activity, changes: Partial<Peer> = {}): Peer =>
  examplePeer(name, { status: { state: 'live', pid: 1, activity, detail: 'Log in' }, ...changes })

const asking = (peer: string, askedAt: number, changes: Partial<Approval> = {}): Approval =>
  ({ id: `${askedAt}`, peer, askedAt, kind: 'command', summary: 'ls', ...changes }) as Approval

describe('agendaOf', () => {
  it('lists what waits, oldest first, and then who finished', () => {
    const peers = [
      live('docs', 'idle', { unread: 1, lastMessage: 'Written', since: 1 }),
      live('api', 'needs-you'),
      live('web', 'needs-you', { since: 3 }),
      live('busy', 'working', { unread: 1 }),
      live('seen', 'idle'),
    ]
    const tool = asking('api', 2, { kind: 'tool', tool: 'fetch', summary: 'a page' })
    const { matters } = agendaOf(peers, [asking('api', 4), tool, asking('removed', 0)])
    expect(matters.map(({ peer, wish, text }) => [peer.name, wish, text])).toEqual([
      ['api', 'wants to use a tool', 'fetch a page'],
      ['web', 'asks in its terminal', 'Log in'],
      ['api', 'wants to run a command', 'ls'],
      ['docs', 'finished', 'Written'],
    ])
  })

  it('keeps the keys of a peer that a new engine has not reached', () => {
    const { dormant } = agendaOf([live('api', 'unknown', { unread: 2 })], [])
    for (const activity of ['idle', 'needs-you'] as const) {
      const [matter] = agendaOf([live('api', activity, { unread: 2, since: 9 })], []).matters
      expect(dormant).toContain(matter?.key)
    }
  })

  it('takes another reply for another matter', () => {
    const keyAt = (unread: number): string | undefined =>
      agendaOf([live('api', 'idle', { unread })], []).matters[0]?.key
    expect(keyAt(1)).not.toBe(keyAt(2))
  })
})
