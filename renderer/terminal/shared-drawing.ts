import type { IDisposable, Terminal } from '@xterm/xterm'

// Each of xterm.js's DOM renderers writes 800 style rules of its own, and forces a layout for every
// character that it has not drawn before. That is most of what a new tile costs, and the same for
// all of them. It has no option for sharing either, so this reaches into the pinned version. With
// another that lacks these members, terminals only open more slowly.

type Colour = { css?: string } | undefined
type Colours = Record<string, Colour | Colour[]>

interface Widths {
  _font: string
  _fontSize: number
  _measure(text: string, variant: number): number
}

interface DomRenderer {
  _element: HTMLElement
  _screenElement: HTMLElement
  _rowContainer: HTMLElement
  _themeStyleElement?: HTMLStyleElement
  _optionsService: { rawOptions: { fontFamily: string; fontSize: number } }
  _widthCache?: Widths
  _injectCss?(colours: Colours): void
  handleCharSizeChanged(): void
}

interface Internals {
  _core?: { _renderService?: { _renderer?: { value?: DomRenderer } } }
}

/** Both themes, and room to spare. A program that sets colours of its own could make any number. */
const MOST_LOOKS = 6
/** Far more than a fleet draws, but a program can print every character that there is. */
const MOST_WIDTHS = 50_000
const OWNER_CLASS = 'xterm-dom-renderer-owner-'

const widths = new Map<string, number>()
const looks = new Map<string, string>()
/** By element, which outlives its renderer when WebGL takes a turn. */
const worn = new WeakMap<HTMLElement, string>()
let sharing = false

/** Makes the terminals that open after this one share its work. */
export function shareDrawing(terminal: Terminal): IDisposable {
  const renderer = (): DomRenderer | undefined =>
    (terminal as Internals)._core?._renderService?._renderer?.value
  const first = renderer()
  if (!sharing && first?._injectCss && first._widthCache?._measure) {
    sharing = true
    shareWidths(Object.getPrototypeOf(first._widthCache))
    shareStyles(Object.getPrototypeOf(first))
  }
  // A font for symbols or another script loads when it is first drawn, and so after it is measured.
  const known = new Set([...document.fonts].filter(({ status }) => status === 'loaded'))
  const matters = (face: FontFace): boolean =>
    !known.has(face) && (terminal.options.fontFamily?.includes(face.family) ?? false)
  const measureAgain = ({ fontfaces }: FontFaceSetLoadEvent): void => {
    if (!fontfaces.some(matters)) return
    widths.clear()
    renderer()?.handleCharSizeChanged()
    terminal.refresh(0, terminal.rows - 1)
  }
  document.fonts.addEventListener('loadingdone', measureAgain)
  return { dispose: () => document.fonts.removeEventListener('loadingdone', measureAgain) }
}

function shareWidths(prototype: Widths): void {
  const measure = prototype._measure
  prototype._measure = function (this: Widths, text, variant) {
    const key = `${this._font} ${this._fontSize} ${devicePixelRatio} ${variant} ${text}`
    const width = widths.get(key) ?? measure.call(this, text, variant)
    if (widths.size >= MOST_WIDTHS) widths.clear()
    // In a hidden terminal everything is zero wide.
    if (width > 0) widths.set(key, width)
    return width
  }
}

function shareStyles(prototype: Required<DomRenderer>): void {
  const inject = prototype._injectCss
  prototype._injectCss = function (this: DomRenderer, colours) {
    const { fontFamily, fontSize } = this._optionsService.rawOptions
    const key = [
      fontFamily,
      ...Object.values(colours)
        .flat()
        .map((colour) => colour?.css),
    ].join()
    if (!looks.has(key) && looks.size < MOST_LOOKS) {
      const name = `look${looks.size}`
      const sheet = document.head.appendChild(document.createElement('style'))
      const standIn = { _terminalClass: { value: name }, _themeStyleElement: { value: sheet } }
      inject.call(Object.create(this, standIn), colours)
      looks.set(key, OWNER_CLASS + name)
    }
    const [before, look] = [worn.get(this._element), looks.get(key)]
    if (before && before !== look) this._element.classList.remove(before)
    // The one rule that tiles differ in.
    this._rowContainer.style.fontSize = `${fontSize}px`
    this._themeStyleElement ??= document.createElement('style')
    if (look) {
      worn.set(this._element, look)
      this._element.classList.add(look)
      this._themeStyleElement.remove()
    } else {
      inject.call(this, colours)
      this._screenElement.append(this._themeStyleElement)
    }
  }
}
