interface KeyInList {
  key: string
  currentTarget: { clientHeight: number }
}

/** The row that a key opens in a list whose open row is at `place`. No open row is -1. */
export function rowForKey(
  { key, currentTarget }: KeyInList,
  place: number,
  count: number,
  rowHeight: number,
): number | undefined {
  if (key === 'Escape') return -1
  const page = Math.max(Math.floor(currentTarget.clientHeight / rowHeight), 1)
  const rows: Record<string, number> = {
    ArrowDown: place + 1,
    ArrowUp: place - 1,
    PageDown: place + page,
    PageUp: place - page,
    Enter: place,
    Home: 0,
    End: count - 1,
  }
  const row = rows[key]
  return row === undefined ? row : Math.min(Math.max(row, 0), count - 1)
}
