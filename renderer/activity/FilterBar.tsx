import type { ReactNode } from 'react'
import { type ActivityFilter, EntryKind } from '#shared/activity'
import { inOwnersOrder } from '../peers/order'
import { useFleet } from '../state/fleet'
import { focusTimeline } from './Timeline'

const KINDS: Record<EntryKind, string> = {
  launch: 'Launches',
  exit: 'Exits',
  approval: 'Approvals',
  mail: 'Mail',
  notice: 'Notices',
}

interface FilterBarProps {
  filter: ActivityFilter
  onChange(filter: ActivityFilter): void
}

export function FilterBar({ filter, onChange }: FilterBarProps): ReactNode {
  const peers = inOwnersOrder(useFleet((fleet) => fleet.peers))
  const change = (changes: ActivityFilter): void => onChange({ ...filter, ...changes })
  return (
    <header className="view-header">
      <input
        className="input"
        aria-label="Search the activity"
        placeholder="Search the activity…"
        spellCheck={false}
        maxLength={500}
        value={filter.text ?? ''}
        onChange={(event) => change({ text: event.target.value })}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing) return
          if (event.key === 'Escape') change({ text: '' })
          else if (event.key === 'ArrowDown') focusTimeline()
          else return
          event.preventDefault()
        }}
      />
      <select
        className="input"
        aria-label="Peer"
        value={filter.peer ?? ''}
        onChange={(event) => change({ peer: event.target.value || undefined })}
      >
        <option value="">Any peer</option>
        {peers.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
        {filter.peer && !peers.some(({ id }) => id === filter.peer) && (
          <option value={filter.peer}>Removed peer</option>
        )}
      </select>
      <select
        className="input"
        aria-label="Kind"
        value={filter.kind ?? ''}
        onChange={(event) => change({ kind: EntryKind.safeParse(event.target.value).data })}
      >
        <option value="">Any kind</option>
        {EntryKind.options.map((kind) => (
          <option key={kind} value={kind}>
            {KINDS[kind]}
          </option>
        ))}
      </select>
    </header>
  )
}
