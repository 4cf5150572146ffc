import { Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeHostState } from '#shared/host'
import { Button } from '../controls/Button'
import { useFleet } from '../state/fleet'
import { openDialog } from '../state/view'

export function HostBanners(): ReactNode {
  const hosts = useFleet((fleet) => fleet.hosts)
  return hosts.map((host) => {
    const { name, state, reason } = host
    if (state === 'online' || state === 'connecting') return null
    return (
      <p
        key={name}
        className="banner"
        data-tone={state === 'offline' ? 'bad' : 'attention'}
        role="status"
      >
        <Unplug />
        <strong>
          {name} {state === 'offline' && 'is '}
          {describeHostState(host)}
        </strong>
        <span className="spacer truncate" title={reason ?? undefined}>
          Its peers go on, and their requests wait. {reason}
        </span>
        <Button onClick={() => openDialog({ type: 'host', host })}>
          {state === 'offline' ? 'Try now' : 'Log in…'}
        </Button>
      </p>
    )
  })
}
