import type { ActivityPage, Entry } from '#shared/activity'

const isNewer = (a: Entry, b: Entry): boolean => a.at > b.at || (a.at === b.at && a.id > b.id)

/**
 * Puts a new or corrected entry in its place among the newest. One that belongs below all that is
 * loaded is left to its own page, or those in between would be skipped.
 */
export function withEntry(list: ActivityPage, entry: Entry, passes: boolean): ActivityPage {
  const last = list.entries.at(-1)
  const others = list.entries.filter(({ id }) => id !== entry.id)
  if (!passes || (list.more && last && isNewer(last, entry)))
    return others.length === list.entries.length ? list : { ...list, entries: others }
  const place = others.findLastIndex((other) => isNewer(other, entry)) + 1
  return { ...list, entries: others.toSpliced(place, 0, entry) }
}

/** Lets the oldest go, for a later page to bring again. */
export function withAtMost(list: ActivityPage, most: number): ActivityPage {
  return list.entries.length > most ? { entries: list.entries.slice(0, most), more: true } : list
}
