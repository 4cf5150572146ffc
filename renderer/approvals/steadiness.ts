/** Longer than a double click, and than it takes to notice a change and hold back a click. */
const SETTLE_MS = 600

/**
 * Whether an element has stood still on the screen for long enough to be clicked on purpose.
 * The observers keep `onChange` prompt. Safety does not rest on them: `check` measures afresh.
 */
export class Steadiness {
  readonly #element: HTMLElement
  readonly #onChange: (steady: boolean) => void
  readonly #resizes = new ResizeObserver(() => this.check())
  readonly #listening = new AbortController()
  #place = ''
  #steady = false
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(element: HTMLElement, onChange: (steady: boolean) => void) {
    this.#element = element
    this.#onChange = onChange
    // Whatever pushes the element about changes the size of something around it.
    for (let box: Element | null = element; box; box = box.parentElement) this.#resizes.observe(box)
    const options = { capture: true, passive: true, signal: this.#listening.signal }
    window.addEventListener('scroll', (event) => this.#scrolled(event), options)
    document.addEventListener('visibilitychange', () => this.#unsettle(), options)
    // A window that moves tells the page nothing, but the pointer's next move reveals it.
    element.addEventListener('pointermove', () => this.check(), options)
    this.#unsettle()
  }

  check(): boolean {
    if (this.#measure() !== this.#place) this.#unsettle()
    return this.#steady
  }

  dispose(): void {
    clearTimeout(this.#timer)
    this.#resizes.disconnect()
    this.#listening.abort()
  }

  /** Terminals scroll all the time, and measuring for each would force a layout. */
  #scrolled({ target }: Event): void {
    if (target instanceof Node && target.contains(this.#element)) this.check()
  }

  #measure(): string {
    const { x, y } = this.#element.getBoundingClientRect()
    return `${window.screenX + x} ${window.screenY + y}`
  }

  #unsettle(): void {
    this.#place = this.#measure()
    this.#set(false)
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => {
      if (this.#measure() === this.#place) this.#set(true)
      else this.#unsettle()
    }, SETTLE_MS)
  }

  #set(steady: boolean): void {
    this.#steady = steady
    this.#onChange(steady)
  }
}
