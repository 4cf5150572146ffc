import type { PtyProgram } from '#shared/desktop'
import { MAX_PASTE_CHARS, type PaneSize } from '#shared/pane'
import { desktop } from '../bridge'
import { cellsIn } from './layout'
import { SETTLE_MS } from './size-claim'
import type { Surface } from './surface'

interface PtyOptions {
  program: PtyProgram
  fontSize: number
  /** With its exit status, or with why it could not start. */
  onEnd(end: number | string): void
}

/** Ties a surface to a process on a pty of its own, which ends when this is disposed. */
export class PtySession {
  readonly #pty = crypto.randomUUID()
  readonly #surface: Surface
  readonly #observer = new ResizeObserver(() => this.#resizeOnceSettled())
  readonly #stopListening: (() => void)[]
  #timer: ReturnType<typeof setTimeout> | undefined
  #disposed = false

  constructor(surface: Surface, { program, fontSize, onEnd }: PtyOptions) {
    const pty = this.#pty
    const { terminal } = surface
    this.#surface = surface
    const end = (how: number | string): void => {
      if (this.#disposed) return
      surface.sink = null
      onEnd(how)
    }
    this.#stopListening = [
      desktop.on('pty.output', ({ pty: from, data }) => {
        if (from !== pty) return
        terminal.write(data, () => desktop.signal('pty.acknowledge', { pty, length: data.length }))
      }),
      desktop.on('pty.exited', ({ pty: from, status }) => {
        if (from === pty) end(status)
      }),
    ]
    surface.sink = {
      type: (data) => desktop.signal('pty.write', { pty, data }),
      paste: (text) => {
        if (text.length > MAX_PASTE_CHARS) return surface.fail('A paste is limited to 4 MB.')
        // An escape could end a bracketed paste early, and the rest would arrive as keys.
        terminal.paste(text.replaceAll('\x1b', ''))
      },
    }

    terminal.reset()
    surface.setFontSize(fontSize)
    desktop
      .call('pty.open', { pty, program, size: this.#fill() })
      .catch((error: Error) => end(error.message))
    this.#observer.observe(surface.element)
  }

  setFontSize(fontSize: number): void {
    this.#surface.setFontSize(fontSize)
    this.#resizeOnceSettled()
  }

  dispose(): void {
    this.#disposed = true
    clearTimeout(this.#timer)
    this.#observer.disconnect()
    for (const stop of this.#stopListening) stop()
    desktop.signal('pty.close', { pty: this.#pty })
  }

  /** An attached terminal sets the pane's size, so it waits as a claim does. */
  #resizeOnceSettled(): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(
      () => desktop.signal('pty.resize', { pty: this.#pty, size: this.#fill() }),
      SETTLE_MS,
    )
  }

  /** Gives the terminal the size of its element, unless that is hidden. */
  #fill(): PaneSize {
    const { terminal, box, font } = this.#surface
    const { fontSize } = terminal.options
    if (fontSize && box.width > 0 && box.height > 0) {
      const { cols, rows } = cellsIn(box, font.cell(fontSize))
      terminal.resize(cols, rows)
    }
    return { cols: terminal.cols, rows: terminal.rows }
  }
}
