import { MAX_PAGE_ENTRIES, type Passage } from '#shared/history'

/** Entries are fetched this far beyond those in sight, and dropped when they are far away. */
const LOOKAHEAD = 20
const KEPT = 400

export interface Sight {
  first: number
  last: number
  /** How many entries the session has. */
  count: number
}

/** The part of a session that the window holds, by position. A stale entry shows until its next. */
export type Shelf = ReadonlyMap<number, { passage: Passage; stale: boolean }>

/** What to fetch next, if anything. It reaches further than it must, so that fetches are few. */
export function nextPage(shelf: Shelf, sight: Sight): { from: number; count: number } | null {
  const lacking = (reach: number): number[] => {
    const first = Math.max(sight.first - reach, 0)
    const length = Math.min(sight.last + reach + 1, sight.count) - first
    return Array.from({ length }, (_, index) => first + index).filter(
      (position) => shelf.get(position)?.stale ?? true,
    )
  }
  if (lacking(LOOKAHEAD / 2).length === 0) return null
  const wanted = lacking(LOOKAHEAD)
  const from = Math.min(...wanted)
  return { from, count: Math.min(Math.max(...wanted) - from + 1, MAX_PAGE_ENTRIES) }
}

export function withPage(shelf: Shelf, page: Passage[], { first, last }: Sight): Shelf {
  const near = [...shelf].filter(([position]) => position > first - KEPT && position < last + KEPT)
  const fresh = page.map((passage) => [passage.position, { passage, stale: false }] as const)
  return new Map([...near, ...fresh])
}

export function staleFrom(shelf: Shelf, from: number): Shelf {
  return new Map(
    [...shelf].map(([position, held]) => [
      position,
      position < from ? held : { ...held, stale: true },
    ]),
  )
}
