import type { KeyboardEvent, ReactNode } from 'react'
import type { ActivityPage, Entry } from '#shared/activity'
import { rowForKey } from '../controls/row-for-key'
import { useLiveRows } from '../controls/use-live-rows'
import { SCRUBBER_ID } from '../replay/Player'
import { EntryRow, ROW_HEIGHT, rowId } from './EntryRow'

export const TIMELINE_ID = 'timeline'

export function focusTimeline(): void {
  document.getElementById(TIMELINE_ID)?.focus()
}

interface TimelineProps extends ActivityPage {
  openId: number | undefined
  onOpen(entry: Entry | null): void
  onNearEnd(): void
}

export function Timeline({ entries, more, openId, onOpen, onNearEnd }: TimelineProps): ReactNode {
  const { element, items, height, openIndex } = useLiveRows({
    records: entries,
    openId,
    rowHeight: ROW_HEIGHT,
    onNearEnd,
  })

  const onKeyDown = (event: KeyboardEvent): void => {
    const target = rowForKey(event, openIndex, entries.length, ROW_HEIGHT)
    if (target === undefined) return
    event.preventDefault()
    if (event.key === 'Enter' && openIndex >= 0) document.getElementById(SCRUBBER_ID)?.focus()
    else onOpen(entries[target] ?? null)
  }

  return (
    <div
      ref={element}
      id={TIMELINE_ID}
      className="timeline"
      role="listbox"
      tabIndex={0}
      aria-label="Events"
      aria-activedescendant={openId !== undefined && openIndex >= 0 ? rowId(openId) : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height, position: 'relative' }}>
        {items.map(({ index }) => {
          const entry = entries[index]
          return (
            entry && (
              <EntryRow
                key={entry.id}
                entry={entry}
                index={index}
                count={more ? -1 : entries.length}
                open={index === openIndex}
                onOpen={onOpen}
              />
            )
          )
        })}
      </div>
    </div>
  )
}
