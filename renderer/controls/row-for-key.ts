/** The row that a key opens in a list whose open row is at `place`. No open row is -1. */
export function rowForKey(key: string, place: number, count: number): number | undefined {
  const rows: Record<string, number> = {
    ArrowDown: Math.min(place + 1, count - 1),
    ArrowUp: Math.max(place - 1, 0),
    Enter: Math.max(place, 0),
    Home: 0,
    End: count - 1,
    Escape: -1,
  }
  return rows[key]
}
