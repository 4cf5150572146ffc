import type { ReactNode } from 'react'
import { type ActivityFilter, EntryKind } from '#shared/activity'
import { SearchField } from '../controls/SearchField'
import { PeerSelect } from '../peers/PeerSelect'
import { TIMELINE_ID } from './Timeline'

const KINDS: Record<EntryKind, string> = {
  launch: 'Launches',
  exit: 'Exits',
  approval: 'Approvals',
  mail: 'Mail',
  job: 'Jobs',
  notice: 'Notices',
}

interface FilterBarProps {
  filter: ActivityFilter
  onChange(filter: ActivityFilter): void
}

export function FilterBar({ filter, onChange }: FilterBarProps): ReactNode {
  const change = (changes: ActivityFilter): void => onChange({ ...filter, ...changes })
  return (
    <header className="view-header">
      <SearchField
        label="Search the activity"
        placeholder="Search…"
        listId={TIMELINE_ID}
        value={filter.text ?? ''}
        onChange={(text) => change({ text })}
      />
      <PeerSelect value={filter.peer} onChange={(peer) => change({ peer })} />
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
