import type { Peer } from '#shared/peer'
import { type Spent, sumOf } from '#shared/usage'
import type { Inbox } from '../approvals/inbox'
import type { Core } from '../core'
import { peerAsSeenBy } from '../fleet/discretion'
import { callHost } from './calls'
import type { Hosts } from './hosts'

/** Makes the hosts' peers, requests and usage part of what every client sees, with no wait for any host. */
export function showHostsFleets(
  { hub }: Core,
  hosts: Hosts,
  inbox: Inbox,
  spentHere: () => Spent,
): void {
  const peers = (): Peer[] => hosts.all().flatMap(({ mirror }) => mirror.peers)
  const withHosts = (own: Spent): Spent =>
    hosts.all().length > 0 ? sumOf([own, ...hosts.all().map(({ mirror }) => mirror.spent)]) : own

  hub.wrap('peer.list', async (_, { caller }, local) => [
    ...(await local()),
    ...peers().map((peer) => peerAsSeenBy(caller, peer)),
  ])
  hub.amend('fleet.reset', (reset) => ({
    ...reset,
    peers: [...reset.peers, ...peers()],
    hosts: hosts.views(),
  }))
  hub.wrap('usage.today', async (_, __, local) => withHosts(await local()))
  hub.amend('usage.changed', withHosts)

  inbox.addAnnex({
    pending: () => hosts.all().flatMap(({ mirror }) => mirror.waiting),
    async decide({ id, peer }, { decision, by }) {
      const remote = hosts.ofPeer(peer)
      if (!remote) throw new Error('Its host has been removed.')
      const surface = by.type === 'owner' && by.surface !== 'pane' ? by.surface : undefined
      const through = by.type === 'router' ? by : undefined
      return remote.mirror.namedRequest(
        await callHost(remote, 'approval.decide', { id, decision, surface, through }),
      )
    },
  })

  hosts.on('changed', () => hub.broadcast('hosts.changed', hosts.views()))
  hosts.on('added', ({ link, mirror }) => {
    mirror.on('peer', (peer) => hub.broadcast('peer.changed', peer))
    mirror.on('removed', (peer) => hub.broadcast('peer.removed', { peer }))
    mirror.on('approval', (approval) => inbox.tellOfAnnex(approval))
    mirror.on('usage', () => hub.broadcast('usage.changed', spentHere()))
    link.on('visit', (visit) => {
      visit.on('prompts.changed', () => hub.broadcast('prompts.changed', {}))
      visit.on(
        'history.changed',
        (change) => mirror.peer(change.peer) && hub.broadcast('history.changed', change),
      )
      visit.on(
        'review.changed',
        (review) => mirror.peer(review.peer) && hub.broadcast('review.changed', review),
      )
    })
  })
  hosts.on('removed', ({ mirror }) => {
    for (const approval of mirror.waiting) mirror.withdraw(approval)
    for (const { id } of mirror.peers) hub.broadcast('peer.removed', { peer: id })
    mirror.removeAllListeners()
    hub.broadcast('usage.changed', spentHere())
  })
}
