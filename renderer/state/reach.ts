import type { Host } from '#shared/host'
import { LOCAL_HOST } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { useClient } from '../bridge'
import type { Standing } from '../peers/standing'
import { type Fleet, peerIn, useFleet } from './fleet'

const STANDINGS: Record<Host['state'], Standing> = {
  online: 'running',
  connecting: 'starting',
  offline: 'offline',
  'needs-login': 'needs-you',
}

/** For its icon. */
export function standingOfHost({ state }: Host): Standing {
  return STANDINGS[state]
}

/** With no peer, this machine. */
export function hostOfPeer(id: string | null): string {
  return peerIn(useFleet.getState(), id)?.host ?? LOCAL_HOST
}

export function isReachable({ hosts }: Fleet, host: string): boolean {
  return host === LOCAL_HOST || hosts.some(({ name, state }) => name === host && state === 'online')
}

/** Null also while the peer's host is offline, so that a view reads anew once it is back. */
export function useClientFor(peer: string): Client | null {
  const client = useClient()
  return useFleet((fleet) => peerIn(fleet, peer)?.stale) ? null : client
}
