import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual'
import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react'

/** The next page is asked for this many rows before it is needed. */
const LOOKAHEAD = 40

interface LiveRowsOptions<Id> {
  /** Newest first. */
  records: readonly { id: Id }[]
  openId: Id | null | undefined
  rowHeight: number
  /** Of a header that stays above the rows. */
  headerHeight?: number
  /** Above the first row and below the last. */
  margin?: number
  onNearEnd(): void
}

interface LiveRows {
  /** For the element that scrolls. */
  element: RefObject<HTMLDivElement | null>
  items: VirtualItem[]
  height: number
  /** With no open row, -1. */
  openIndex: number
}

/** A virtual list that grows at both ends: by arrivals at the top, and by pages at the bottom. */
export function useLiveRows<Id>(options: LiveRowsOptions<Id>): LiveRows {
  const { records, openId, rowHeight, headerHeight = 0, margin = 0, onNearEnd } = options
  const element = useRef<HTMLDivElement>(null)
  const rows = useVirtualizer({
    count: records.length,
    getScrollElement: () => element.current,
    estimateSize: () => rowHeight,
    paddingStart: headerHeight + margin,
    paddingEnd: margin,
    scrollPaddingStart: headerHeight,
    overscan: 4,
  })
  const items = rows.getVirtualItems()
  const openIndex = records.findIndex(({ id }) => id === openId)

  const nearEnd = (items.at(-1)?.index ?? 0) >= records.length - LOOKAHEAD
  useEffect(() => {
    if (nearEnd) onNearEnd()
  }, [nearEnd, records])

  // A list shrinks when a row's detail opens under it.
  useEffect(() => {
    if (openIndex >= 0) rows.scrollToIndex(openIndex)
  }, [openId, rows.scrollRect?.height])

  // Arrivals must not push away the rows of an owner who has scrolled down.
  const newest = useRef(records[0]?.id)
  useLayoutEffect(() => {
    const arrived = records.findIndex(({ id }) => id === newest.current)
    newest.current = records[0]?.id
    if (arrived > 0 && element.current?.scrollTop) element.current.scrollTop += arrived * rowHeight
  }, [records])

  return { element, items, height: rows.getTotalSize(), openIndex }
}
