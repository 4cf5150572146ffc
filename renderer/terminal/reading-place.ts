import type { IBuffer } from '@xterm/xterm'

/** Where the reader is in the history, in terms that survive a rebuild and a change of width. */
export interface ReadingPlace {
  /** The start of a line near the top of the view, and how far below the top it is. */
  text: string
  offset: number
  fromBottom: number
}

/** Short enough to stay on one row at any width. */
const TEXT_LENGTH = 60

/** Null for a reader who follows the output. */
export function readingPlace(buffer: IBuffer): ReadingPlace | null {
  const fromBottom = buffer.baseY - buffer.viewportY
  if (fromBottom === 0) return null
  for (let row = buffer.viewportY; row < buffer.length; row++) {
    const text = lineStart(buffer, row)
    if (text) return { text, offset: row - buffer.viewportY, fromBottom }
  }
  return { text: '', offset: 0, fromBottom }
}

/** The row to scroll to. Of several lines with the same text, the least moved one counts. */
export function findPlace(buffer: IBuffer, place: ReadingPlace): number {
  const expected = Math.max(buffer.baseY - place.fromBottom, 0)
  for (let distance = 0; distance < buffer.length; distance++) {
    for (const top of [expected - distance, expected + distance]) {
      if (top >= 0 && lineStart(buffer, top + place.offset) === place.text) return top
    }
  }
  return expected
}

function lineStart(buffer: IBuffer, row: number): string {
  // The buffer is a ring, so a row past its end would be read from its start.
  const line = row < buffer.length ? buffer.getLine(row) : undefined
  return line && !line.isWrapped ? line.translateToString(true, 0, TEXT_LENGTH).trimEnd() : ''
}
