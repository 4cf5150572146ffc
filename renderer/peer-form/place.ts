import { useState } from 'react'
import type { Workspace, WorkspaceChoice } from '#shared/host'
import { LOCAL_HOST } from '#shared/peer'
import type { Runtime } from '#shared/runtime'
import { useFleet, useUserHome } from '../state/fleet'
import { useQuery } from '../state/query'
import { isReachable } from '../state/reach'

interface PlaceChoice {
  host: string
  workspace: string
  clone: boolean
}

/** Where a new peer is to run. On this machine, the form's own folder says the rest. */
export interface Place {
  host: string
  /** What `~` means there. */
  home: string
  /** As that machine has them, if it is another. */
  runtimes: Runtime[]
  offered: Workspace[]
  chosen: Workspace | undefined
  order: WorkspaceChoice | undefined
  problem: string | undefined
  change(changes: Partial<PlaceChoice>): void
}

export function usePlace(): Place {
  const [choice, setChoice] = useState({ host: LOCAL_HOST, workspace: '', clone: false })
  const { host } = choice
  const reachable = useFleet((fleet) => isReachable(fleet, host))
  const { value, error } = useQuery(host === LOCAL_HOST ? null : `${host} ${reachable}`, (client) =>
    Promise.all([client.call('workspace.list', {}, host), client.call('engine.info', {}, host)]),
  )
  const [offered = [], info] = value ?? []
  const chosen = offered.find(({ name }) => name === choice.workspace) ?? offered[0]
  const none = value && !chosen ? `${host} offers none yet. Add one in Settings.` : undefined
  const ownHome = useUserHome()
  return {
    host,
    offered,
    chosen,
    home: info?.userHome ?? ownHome,
    runtimes: info?.runtimes ?? [],
    order: chosen && { name: chosen.name, clone: choice.clone && chosen.hasOrigin },
    problem: error ?? chosen?.problem ?? none,
    change: (changes) => setChoice({ ...choice, ...changes }),
  }
}
