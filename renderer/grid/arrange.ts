export const TILE_GAP = 8

/** Eighty columns of the smallest legible font, with the tile's padding. */
export const MIN_TILE_WIDTH = 440
/** Enough rows to follow an agent. Below this the grid scrolls instead of shrinking. */
export const MIN_TILE_HEIGHT = 220
/** Width over height of an 80 by 24 terminal under a tile's header. */
const TILE_SHAPE = 1.45
/** From the top of a tile to its first line of text. */
const ABOVE_TEXT = 40
/** The next row's headers show, as the sign that the grid scrolls. */
const PEEK = 34

interface Arrangement {
  columns: number
  tileHeight: number
}

/** The columns that give the largest terminals, or as many as fit once the grid has to scroll. */
export function arrange(count: number, width: number, height: number): Arrangement {
  const share = (length: number, parts: number): number => (length + TILE_GAP) / parts - TILE_GAP
  const fitting = (length: number, least: number): number =>
    Math.max(1, Math.floor((length + TILE_GAP) / (least + TILE_GAP)))

  const mostColumns = Math.min(Math.max(1, count), fitting(width, MIN_TILE_WIDTH))
  const mostRows = fitting(height, MIN_TILE_HEIGHT)
  let best: (Arrangement & { size: number }) | undefined
  for (let columns = 1; columns <= mostColumns; columns++) {
    const rows = Math.max(1, Math.ceil(count / columns))
    if (rows > mostRows) continue
    const tileHeight = Math.floor(share(height, rows))
    const size = Math.min(share(width, columns), tileHeight * TILE_SHAPE)
    if (!best || size > best.size) best = { columns, tileHeight, size }
  }
  const scrolling = Math.floor(share(height - PEEK, fitting(height - PEEK, MIN_TILE_HEIGHT)))
  return {
    columns: best?.columns ?? mostColumns,
    tileHeight: Math.max(MIN_TILE_HEIGHT, best?.tileHeight ?? scrolling),
  }
}

/** Where a tile is: on screen, a row away and so next for the Tab key, or farther. */
export type Reach = 'shown' | 'near' | 'far'

/** The first and last row whose terminals lie between two heights, counted from the first row. */
export function rowsBetween(tileHeight: number, top: number, bottom: number): [number, number] {
  const step = tileHeight + TILE_GAP
  return [
    Math.max(Math.floor((top + TILE_GAP) / step), 0),
    Math.ceil((bottom - ABOVE_TEXT) / step) - 1,
  ]
}

export function reachOf(row: number, first: number, last: number): Reach {
  if (row >= first && row <= last) return 'shown'
  return row === first - 1 || row === last + 1 ? 'near' : 'far'
}
