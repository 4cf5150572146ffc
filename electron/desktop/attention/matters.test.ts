import { describe, expect, it } from 'vitest'
import type { Approval } from '#shared/approval'
import type { Activity, Peer } from '#shared/peer'
import { exampleMessage } from '../../../renderer/mail/example-message'
import { examplePeer } from '../../../renderer/peers/example-peer'
import { announce, beginAnnouncements, GATHER_MS } from './announce'
import { agendaOf } from './matters'
import { notificationText } from './wording'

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

it("announces the owner's mail though its sender's pane is in view, unless that is muted", () => {
  const peers = [live('api', 'working'), live('web', 'working', { muted: true })]
  const unread = ['api', 'web', 'guest'].map((name) => ({
    ...exampleMessage(name, 'owner'),
    excerpt: `From ${name}`,
  }))
  const shownWith = (enabled: boolean) => {
    const scene = { ...agendaOf(peers, [], unread), inView: ['api'], enabled }
    const { state } = announce(beginAnnouncements(agendaOf(peers, [])), scene, 0)
    return announce(state, scene, GATHER_MS).state.shown
  }
  expect(notificationText(shownWith(true))).toEqual({
    title: '2 unread',
    body: 'api: From api\nguest: From guest',
  })
  expect(shownWith(false)).toEqual([])
})
