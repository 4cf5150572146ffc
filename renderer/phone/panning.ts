import type { IDisposable } from '@xterm/xterm'
import { lastTextRow } from '../terminal/pane-fit'
import type { Surface } from '../terminal/surface'

/**
 * Lays a whole pane on a sheet that the browser scrolls. A drag past its top goes on into the
 * history, and the view keeps to the last text until the reader moves away from that.
 */
export class Panning {
  readonly #frame: HTMLElement
  readonly #surface: Surface
  readonly #fontSize: number
  readonly #observer = new ResizeObserver(() => this.lay(this.#fitted))
  readonly #lifetime = new AbortController()
  readonly #rendering: IDisposable
  #fitted = false
  #rowHeight = 1
  #following = true

  constructor(frame: HTMLElement, surface: Surface, fontSize: number) {
    this.#frame = frame
    this.#surface = surface
    this.#fontSize = fontSize
    this.#observer.observe(frame)
    this.#rendering = surface.terminal.onRender(() => this.#follow())
    const options = { signal: this.#lifetime.signal, passive: false }
    let last = { clientX: 0, clientY: 0 }
    let owed = 0
    const drag = (event: Event, down: number): void => {
      const { viewportY, baseY } = surface.terminal.buffer.active
      const inHistory = viewportY < baseY || (down > 0 && frame.scrollTop <= 0 && viewportY > 0)
      if (!inHistory) return
      if (event.cancelable) event.preventDefault()
      owed += down
      const rows = Math.trunc(owed / this.#rowHeight)
      owed -= rows * this.#rowHeight
      surface.terminal.scrollLines(-rows)
    }
    frame.addEventListener('wheel', (event) => drag(event, -event.deltaY), options)
    for (const type of ['touchstart', 'touchmove'] as const) {
      frame.addEventListener(
        type,
        (event) => {
          const [touch, second] = event.touches
          if (!touch || second) return
          const [across, down] = [touch.clientX - last.clientX, touch.clientY - last.clientY]
          last = { clientX: touch.clientX, clientY: touch.clientY }
          if (type === 'touchmove' && Math.abs(down) > Math.abs(across)) drag(event, down)
        },
        options,
      )
    }
    const scrolled = (): void => {
      this.#following = frame.scrollTop >= this.#restingTop() - this.#rowHeight
    }
    frame.addEventListener('scroll', scrolled, options)
  }

  lay(fitted: boolean): void {
    const { terminal, font, element } = this.#surface
    const cell = font.cell(this.#fontSize)
    const width = Math.ceil((terminal.cols + 1) * cell.width)
    const height = terminal.rows * cell.height
    const scale = fitted ? Math.min(1, this.#frame.clientWidth / width) : 1
    this.#fitted = fitted
    this.#rowHeight = cell.height * scale
    Object.assign(element.style, { width: `${width}px`, height: `${height}px`, scale: `${scale}` })
    const sheet = { width: `${width * scale}px`, height: `${height * scale}px` }
    Object.assign(element.parentElement?.style ?? {}, sheet)
    this.#follow()
  }

  dispose(): void {
    this.#observer.disconnect()
    this.#lifetime.abort()
    this.#rendering.dispose()
  }

  #follow(): void {
    const { viewportY, baseY } = this.#surface.terminal.buffer.active
    if (this.#following && viewportY === baseY) this.#frame.scrollTop = this.#restingTop()
  }

  #restingTop(): number {
    const rows = lastTextRow(this.#surface.terminal) + 1.5
    const { clientHeight, scrollHeight } = this.#frame
    return Math.max(0, Math.min(rows * this.#rowHeight, scrollHeight) - clientHeight)
  }
}
