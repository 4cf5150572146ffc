import type { Cell } from '../screen'

// Codex draws in two styles. Where the terminal tells it its colours, which newer tmux does once a
// client is attached, shading takes the place of the composer's rules and of inverse video.

/** The chosen row of a list. A past prompt has the same mark, but dim. */
export function isHighlighted(row: Cell[]): boolean {
  const [mark, gap] = row.slice(row.findIndex(({ character }) => character !== ' '))
  return row.some(({ inverse }) => inverse) || (isLit(mark) && gap?.bold === true)
}

/** The first row of a shaded composer, whose mark alone is bold. */
export function opensShadedComposer([mark, gap]: Cell[]): boolean {
  return isLit(mark) && !gap?.bold
}

function isLit(mark: Cell | undefined): boolean {
  return mark !== undefined && mark.background !== '' && mark.bold && !mark.dim
}
