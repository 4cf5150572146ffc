import { useVirtualizer } from '@tanstack/react-virtual'
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import type { ActivityPage, Entry } from '#shared/activity'
import { rowForKey } from '../controls/row-for-key'
import { SCRUBBER_ID } from '../replay/Player'
import { EntryRow, ROW_HEIGHT, rowId } from './EntryRow'

export const TIMELINE_ID = 'timeline'
/** The next page is asked for this many rows before it is needed. */
const LOOKAHEAD = 40

export function focusTimeline(): void {
  document.getElementById(TIMELINE_ID)?.focus()
}

interface TimelineProps extends ActivityPage {
  openId: number | undefined
  onOpen(entry: Entry | null): void
  onNearEnd(): void
}

export function Timeline({ entries, more, openId, onOpen, onNearEnd }: TimelineProps): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const rows = useVirtualizer({
    count: entries.length,
    getScrollElement: () => element.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  })
  const items = rows.getVirtualItems()
  const openIndex = entries.findIndex(({ id }) => id === openId)

  const nearEnd = (items.at(-1)?.index ?? 0) >= entries.length - LOOKAHEAD
  useEffect(() => {
    if (nearEnd) onNearEnd()
  }, [nearEnd, entries])

  useEffect(() => {
    if (openIndex >= 0) rows.scrollToIndex(openIndex)
  }, [openId])

  // Entries that arrive must not push away the rows of an owner who has scrolled down.
  const newest = useRef(entries[0]?.id)
  useLayoutEffect(() => {
    const arrived = entries.findIndex(({ id }) => id === newest.current)
    newest.current = entries[0]?.id
    if (arrived > 0 && element.current?.scrollTop) element.current.scrollTop += arrived * ROW_HEIGHT
  }, [entries])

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
      <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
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
