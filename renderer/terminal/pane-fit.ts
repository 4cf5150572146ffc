import type { IDisposable, Terminal } from '@xterm/xterm'
import type { PaneSize } from '#shared/pane'
import { cellsIn, firstShownRow, fontToShow } from './layout'
import type { Surface } from './surface'

/** Shows a pane of any size in the room there is: first with a smaller font, then cropped. */
export class PaneFit {
  readonly #surface: Surface
  readonly #observer = new ResizeObserver(() => this.fit())
  readonly #listeners: IDisposable[]
  readonly #lifetime = new AbortController()
  #preferredFont: number
  #cell = { width: 1, height: 1 }
  #shown = { cols: 1, rows: 1 }
  #fitted: PaneSize | null = null
  /** The first row shown, and the one that it would be if the reader had not scrolled. */
  #top = 0
  #restingTop = 0
  #held = false

  constructor(surface: Surface, preferredFont: number) {
    this.#surface = surface
    this.#preferredFont = preferredFont
    const { terminal, element } = surface
    this.#observer.observe(element)
    this.#listeners = [
      terminal.onRender(() => this.#crop()),
      terminal.onKey(() => this.#hold(null)),
      surface.search.onDidChangeResults(() => this.#revealSelection()),
    ]
    element.addEventListener('wheel', (event) => this.#wheel(event), {
      capture: true,
      passive: false,
      signal: this.#lifetime.signal,
    })
  }

  /** Whether the ends of lines are out of sight. */
  get cutsColumns(): boolean {
    return this.#fitted !== null && this.#shown.cols < this.#surface.terminal.cols
  }

  prefer(fontSize: number): void {
    this.#preferredFont = fontSize
    this.fit()
  }

  /** Measuring forces a layout, so a snapshot of the size that is shown already skips it. */
  paneResized(): void {
    const { cols, rows } = this.#surface.terminal
    if (cols !== this.#fitted?.cols || rows !== this.#fitted.rows) this.fit()
  }

  fit(): void {
    const { terminal, font, box } = this.#surface
    if (box.width === 0 || box.height === 0) return
    const size = fontToShow(terminal, box, this.#preferredFont, font.cell)
    this.#surface.setFontSize(size)
    this.#cell = font.cell(size)
    this.#shown = cellsIn(box, this.#cell)
    this.#fitted = { cols: terminal.cols, rows: terminal.rows }
    this.#crop()
  }

  dispose(): void {
    this.#observer.disconnect()
    this.#lifetime.abort()
    for (const listener of this.#listeners) listener.dispose()
  }

  #crop(): void {
    const { terminal } = this.#surface
    const { baseY, viewportY, cursorX, cursorY } = terminal.buffer.active
    const hidden = Math.max(terminal.rows - this.#shown.rows, 0)
    // While the reader is in the history, new output must not move the view.
    if (viewportY === baseY) {
      this.#restingTop = hidden && firstShownRow(this.#shown.rows, lastTextRow(terminal), cursorY)
      if (!this.#held) this.#top = this.#restingTop
    }
    this.#top = Math.min(this.#top, hidden)
    const typing = document.activeElement === terminal.textarea && this.cutsColumns
    const left = typing ? Math.max(cursorX + 1 - this.#shown.cols, 0) : 0
    const offset = `${-left * this.#cell.width}px ${-this.#top * this.#cell.height}px`
    terminal.element?.style.setProperty('translate', offset)
  }

  /** Keeps the crop at a row, or with null lets it follow the output again. */
  #hold(top: number | null): void {
    if (top === null && !this.#held) return
    this.#held = top !== null
    this.#top = top ?? this.#restingTop
    this.#crop()
  }

  #revealSelection(): void {
    const { terminal } = this.#surface
    const selected = terminal.getSelectionPosition()
    if (!selected) {
      this.#hold(null)
      return
    }
    const row = selected.start.y - terminal.buffer.active.viewportY
    if (row < 0 || row >= terminal.rows) return
    this.#hold(Math.min(Math.max(this.#top, row + 1 - this.#shown.rows), row))
  }

  #wheel(event: WheelEvent): void {
    const { terminal, element } = this.#surface
    // Tiles cover the grid, which could not be scrolled if each of them took the wheel.
    if (document.activeElement !== terminal.textarea && inScrollingView(element)) {
      event.stopPropagation()
      return
    }
    // The rows that the crop hides come after the oldest history, which xterm.js scrolls itself.
    const { type, viewportY } = terminal.buffer.active
    if (type === 'alternate' || terminal.modes.mouseTrackingMode !== 'none') return
    const up = event.deltaY < 0
    if (up ? viewportY > 0 || this.#top === 0 : !this.#held) return
    const rows = Math.ceil(Math.abs(event.deltaY) / this.#cell.height)
    const top = Math.max(this.#top + (up ? -rows : rows), 0)
    this.#hold(top < this.#restingTop ? top : null)
    event.preventDefault()
    event.stopPropagation()
  }
}

function inScrollingView(element: HTMLElement): boolean {
  for (let view = element.parentElement; view; view = view.parentElement) {
    const overflows = view.scrollHeight > view.clientHeight
    if (overflows && /auto|scroll/.test(getComputedStyle(view).overflowY)) return true
  }
  return false
}

export function lastTextRow({ rows, buffer: { active } }: Terminal): number {
  const isBlank = (row: number): boolean =>
    !active
      .getLine(active.baseY + row)
      ?.translateToString(true)
      .trim()
  let row = rows - 1
  while (row > 0 && isBlank(row)) row--
  return row
}
