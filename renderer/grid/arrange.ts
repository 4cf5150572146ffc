export const TILE_GAP = 8

/** Eighty columns of the smallest legible font, with the tile's padding. */
export const MIN_TILE_WIDTH = 440
/** Enough rows to follow an agent. Below this the grid scrolls instead of shrinking. */
export const MIN_TILE_HEIGHT = 220
/** Width over height of an 80 by 24 terminal under a tile's header. */
const TILE_SHAPE = 1.45
/** The part of the next row that shows, as the sign that the grid scrolls. */
const PEEK = 40

export interface Arrangement {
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
