import type { ReactNode } from 'react'
import { describeHostState } from '#shared/host'
import { LOCAL_HOST } from '#shared/peer'
import { Choice, SelectField } from '../controls/Field'
import { useFleet } from '../state/fleet'
import type { Place } from './place'

export function HostChoice({ place }: { place: Place }): ReactNode {
  const hosts = useFleet((fleet) => fleet.hosts)
  if (hosts.length === 0) return null
  const others = hosts.map((host) => ({
    value: host.name,
    label: host.state === 'online' ? host.name : `${host.name} (${describeHostState(host)})`,
  }))
  return (
    <SelectField
      label="Machine"
      options={[{ value: LOCAL_HOST, label: 'This machine' }, ...others]}
      value={place.host}
      onChange={(host) => place.change({ host })}
    />
  )
}

export function WorkspaceField({ place }: { place: Place }): ReactNode {
  return (
    <SelectField
      label="Workspace"
      options={place.offered.map(({ name, path }) => ({ value: name, label: `${name} · ${path}` }))}
      value={place.chosen?.name ?? ''}
      problem={place.problem}
      onChange={(workspace) => place.change({ workspace })}
    />
  )
}

export function CloneChoice({ place }: { place: Place }): ReactNode {
  if (!place.chosen?.hasOrigin) return null
  return (
    <Choice
      type="checkbox"
      label="Work in a fresh clone"
      hint="Of its origin, in a folder beside the workspace."
      checked={place.order?.clone ?? false}
      onChange={(clone) => place.change({ clone })}
    />
  )
}
