import type { Locator } from '@playwright/test'
import type { Terminal } from '@xterm/xterm'

type Screen = HTMLElement & { terminal?: Terminal }

interface TerminalState {
  cols: number
  rows: number
  fontSize: number
  /** Every row, history first, and whether it continues the row before it. */
  lines: { text: string; wrapped: boolean }[]
  /** The index in `lines` of the top row in view. */
  viewportY: number
}

/** One terminal in the window, read from xterm.js's buffer rather than from what is painted. */
export class TerminalOnScreen {
  constructor(readonly element: Locator) {}

  /** Null until the terminal is there. */
  state(): Promise<TerminalState | null> {
    return this.element.evaluateAll(([screen]: Screen[]) => {
      if (!screen?.terminal) return null
      const { cols, rows, options, buffer } = screen.terminal
      const lines = Array.from({ length: buffer.active.length }, (_, row) => {
        const line = buffer.active.getLine(row)
        return { text: line?.translateToString(true) ?? '', wrapped: line?.isWrapped ?? false }
      })
      const { viewportY } = buffer.active
      return { cols, rows, fontSize: options.fontSize ?? 0, lines, viewportY }
    })
  }

  /** History and screen, with wrapped lines joined. */
  async text(): Promise<string> {
    const lines = (await this.state())?.lines ?? []
    return lines
      .map(({ text, wrapped }, row) => (wrapped || row === 0 ? text : `\n${text}`))
      .join('')
      .trimEnd()
  }

  /** The rows in view, which are the screen unless the reader has scrolled. */
  async rows(): Promise<string[]> {
    const state = await this.state()
    const inView = state?.lines.slice(state.viewportY, state.viewportY + state.rows) ?? []
    return inView.map(({ text }) => text.trimEnd())
  }

  /** As `stty size` prints it. */
  async size(): Promise<string> {
    const state = await this.state()
    return state ? `${state.rows} ${state.cols}` : ''
  }

  /** The page position of the first character of a text in view, whose row has no wide ones. */
  async pointAt(text: string): Promise<{ x: number; y: number }> {
    const rows = await this.rows()
    const row = rows.findIndex((candidate) => candidate.includes(text))
    const state = await this.state()
    const box = await this.element.locator('.xterm-screen').boundingBox()
    if (row < 0 || !state || !box) throw new Error(`"${text}" is not in view:\n${rows.join('\n')}`)
    return {
      x: box.x + (((rows[row] ?? '').indexOf(text) + 0.5) * box.width) / state.cols,
      y: box.y + ((row + 0.5) * box.height) / state.rows,
    }
  }
}
