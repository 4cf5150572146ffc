import type { Approval } from '#shared/approval'
import type { Client } from '#shared/protocol/client'
import { onClient } from '../bridge'
import { announceReviews } from '../review/actions'
import { type Fleet, useFleet } from './fleet'
import { useLayout } from './layout'
import { useRules } from './rules'
import { toast, toastError } from './toasts'
import { forgetMissingPeers } from './view'

const DECIDED_KEPT = 8

export function followEngine(): void {
  onClient((client, offlineReason) => {
    if (client) subscribe(client)
    else useFleet.setState({ connected: false, offlineReason })
  })
}

function subscribe(client: Client): void {
  const set = useFleet.setState
  client.on('fleet.reset', ({ approvals, hosts = [], ...fleet }) => {
    set({ ...fleet, hosts, ...sortApprovals(approvals), connected: true, offlineReason: null })
    forgetMissingPeers()
  })
  client.on('peer.changed', (peer) => set(({ peers }) => ({ peers: withItem(peers, peer) })))
  client.on('peer.removed', ({ peer }) => {
    set(({ peers }) => ({ peers: peers.filter(({ id }) => id !== peer) }))
    forgetMissingPeers()
  })
  client.on('approval.changed', (approval) =>
    set(({ waiting, decided }) => sortApprovals(withItem([...waiting, ...decided], approval))),
  )
  client.on('hosts.changed', (hosts) => set({ hosts }))
  client.on('keys.dropped', ({ peer, reason }) =>
    toast('error', `Your keys were dropped, since ${reason}.`, `keys ${peer}`),
  )
  client.on('rules.changed', (rules) => useRules.setState({ rules }))
  client.on('settings.changed', (settings) => set({ settings }))
  client.on('tmux.found', (tmux) => set({ tmux }))
  announceReviews(client)
  const { noticedAt } = useLayout.getState()
  client.on('notice', ({ text, at, peer }) => {
    if (at <= noticedAt) return
    toast('notice', text, peer)
    useLayout.setState({ noticedAt: at })
  })
  client.call('fleet.subscribe', {}).catch(toastError)
}

function withItem<T extends { id: string }>(items: T[], item: T): T[] {
  const index = items.findIndex(({ id }) => id === item.id)
  return index < 0 ? [...items, item] : items.with(index, item)
}

function sortApprovals(approvals: Approval[]): Pick<Fleet, 'waiting' | 'decided'> {
  return {
    waiting: approvals.filter(({ outcome }) => !outcome).sort((a, b) => a.askedAt - b.askedAt),
    decided: approvals
      .filter(({ outcome }) => outcome)
      .sort((a, b) => (b.outcome?.at ?? 0) - (a.outcome?.at ?? 0))
      .slice(0, DECIDED_KEPT),
  }
}
