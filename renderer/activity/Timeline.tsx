import { useVirtualizer } from '@tanstack/react-virtual'
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import type { ActivityPage, Entry } from '#shared/activity'
import { SCRUBBER_ID } from '../replay/Player'
import { EntryRow, ROW_HEIGHT, rowId } from './EntryRow'

const TIMELINE_ID = 'timeline'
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
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT)
    const go = (index: number): void =>
      onOpen(entries[Math.min(Math.max(index, 0), entries.length - 1)] ?? null)
    const actions: Record<string, () => void> = {
      ArrowDown: () => go(openIndex + 1),
      ArrowUp: () => go(openIndex - 1),
      PageDown: () => go(openIndex + page),
      PageUp: () => go(openIndex - page),
      Home: () => go(0),
      End: () => go(entries.length),
      Enter: () => (openIndex < 0 ? go(0) : document.getElementById(SCRUBBER_ID)?.focus()),
      Escape: () => onOpen(null),
    }
    const action = actions[event.key]
    if (!action) return
    event.preventDefault()
    action()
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
