import type { ReactNode } from 'react'
import type { Peer } from '#shared/peer'
import { StandingIcon } from '../peers/StandingIcon'
import { standingLabel } from '../peers/standing'
import { useFleet, useStanding } from '../state/fleet'

interface Props {
  address: string | null
  labelled?: boolean
  /** The word for the seat while nobody is in it. */
  vacant?: string
}

export function useOccupant(address: string | null): Peer | undefined {
  return useFleet(({ peers }) => (address ? peers.find(({ seat }) => seat === address) : undefined))
}

/** How the peer in a seat stands now. */
export function SeatStanding({ address, labelled = false, vacant }: Props): ReactNode {
  const peer = useOccupant(address)
  if (peer) return <Standing peer={peer} labelled={labelled} />
  return vacant && <span className="desk-standing">{vacant}</span>
}

function Standing({ peer, labelled }: { peer: Peer; labelled: boolean }): ReactNode {
  const own = useStanding(peer)
  // Here, "done" is said of tasks alone.
  const standing = own === 'done' ? 'idle' : own
  return (
    <span className="desk-standing" title={standingLabel(standing)}>
      <StandingIcon standing={standing} />
      {labelled && standingLabel(standing)}
    </span>
  )
}
