import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import type { Approval } from '#shared/approval'
import type { Host } from '#shared/host'
import type { Peer } from '#shared/peer'
import type { EngineInfo } from '#shared/protocol/events'
import type { Runtime } from '#shared/runtime'
import { DEFAULT_SETTINGS, type Settings } from '#shared/settings'
import { type Standing, standingOf } from '../peers/standing'

/** The window's copy of what the engine knows. Only `connection.ts` writes to it. */
export interface Fleet {
  connected: boolean
  /** Why there is no connection. Null while one is being tried. */
  offlineReason: string | null
  /** Null until the first connection. After one is lost, the last known fleet stays in view. */
  engine: EngineInfo | null
  /** Null until tmux has been looked for. */
  tmux: { version: string | null } | null
  settings: Settings
  hosts: Host[]
  peers: Peer[]
  /** Oldest first. */
  waiting: Approval[]
  /** Newest first. */
  decided: Approval[]
}

export const useFleet = create<Fleet>(() => ({
  connected: false,
  offlineReason: null,
  engine: null,
  tmux: null,
  settings: DEFAULT_SETTINGS,
  hosts: [],
  peers: [],
  waiting: [],
  decided: [],
}))

export function peerIn(fleet: Fleet, id: string | null): Peer | undefined {
  return fleet.peers.find((peer) => peer.id === id)
}

export function runtimeIn(fleet: Fleet, peer: Peer): Runtime | undefined {
  return fleet.engine?.runtimes.find((runtime) => runtime.id === peer.runtime)
}

export function standingIn(fleet: Fleet, peer: Peer): Standing {
  const asks = fleet.waiting.some((approval) => approval.peer === peer.id)
  return standingOf(peer, runtimeIn(fleet, peer)?.kind, asks)
}

export function useStanding(peer: Peer): Standing {
  return useFleet((fleet) => standingIn(fleet, peer))
}

export function useRuntime(peer: Peer): Runtime | undefined {
  return useFleet((fleet) => runtimeIn(fleet, peer))
}

/** All but the routers, which have no prompt and ask for nothing. */
export function promptedIn(fleet: Fleet): Peer[] {
  return fleet.peers.filter((peer) => runtimeIn(fleet, peer)?.kind !== 'router')
}

export function usePrompted(): Peer[] {
  return useFleet(useShallow(promptedIn))
}

export function useUserHome(): string {
  return useFleet((fleet) => fleet.engine?.userHome ?? '')
}
