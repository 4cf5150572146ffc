import { MIN_PANE, type PaneSize } from '#shared/pane'

/** In CSS pixels. */
export interface Box {
  width: number
  height: number
}
export type CellMeasure = (fontSize: number) => Box

/** Below this, rows are cropped instead. */
const LEGIBLE_FONT = 9
/** The ends of lines are a worse loss than the oldest rows, so width may shrink the font further. */
const NARROWEST_FONT = 8
const FONT_STEP = 0.5

/** A tile keeps its size as the grid fills up, so it asks for no more than a small tile can show. */
const MAX_TILE_COLS = 100
const MAX_PANE: PaneSize = { cols: 1000, rows: 500 }

export function cellsIn(box: Box, cell: Box): PaneSize {
  const count = (length: number, step: number, max: number): number =>
    Math.min(Math.max(Math.floor(length / step), 1), max)
  return {
    cols: count(box.width, cell.width, MAX_PANE.cols),
    rows: count(box.height, cell.height, MAX_PANE.rows),
  }
}

/** The largest font, up to the preferred one, that shows the whole pane, if that is legible. */
export function fontToShow(pane: PaneSize, box: Box, preferred: number, cell: CellMeasure): number {
  let size = preferred
  while (size > LEGIBLE_FONT && cell(size).height * pane.rows > box.height) size -= FONT_STEP
  while (size > NARROWEST_FONT && cell(size).width * pane.cols > box.width) size -= FONT_STEP
  return size
}

/** The size that fills a view, in the font that the smallest pane would be shown in. */
export function sizeToClaim(
  mode: 'tile' | 'full',
  box: Box,
  preferred: number,
  cell: CellMeasure,
): PaneSize {
  const { cols, rows } = cellsIn(box, cell(fontToShow(MIN_PANE, box, preferred, cell)))
  return {
    cols: Math.max(mode === 'tile' ? Math.min(cols, MAX_TILE_COLS) : cols, MIN_PANE.cols),
    rows: Math.max(rows, MIN_PANE.rows),
  }
}

/** The first row that a cropped view shows: it ends at the last text, unless that hides the cursor. */
export function firstShownRow(shownRows: number, lastTextRow: number, cursorRow: number): number {
  return Math.min(Math.max(Math.max(lastTextRow, cursorRow) + 1 - shownRows, 0), cursorRow)
}
