import type { ReactNode } from 'react'
import { useFleet } from '../state/fleet'
import { inOwnersOrder } from './order'

interface PeerSelectProps {
  /** A peer's id, or none for any peer. */
  value: string | undefined
  onChange(peer: string | undefined): void
}

/** Narrows a list to one peer, which stays chosen if it is removed. */
export function PeerSelect({ value, onChange }: PeerSelectProps): ReactNode {
  const peers = inOwnersOrder(useFleet((fleet) => fleet.peers))
  return (
    <select
      className="input"
      aria-label="Peer"
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
    >
      <option value="">Any peer</option>
      {peers.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
      {value && !peers.some(({ id }) => id === value) && (
        <option value={value}>Removed peer</option>
      )}
    </select>
  )
}
