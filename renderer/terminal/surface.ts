import { SearchAddon } from '@xterm/addon-search'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { type IDisposable, Terminal } from '@xterm/xterm'
import type { PaneSize } from '#shared/pane'
import { messageOf } from '#shared/refusal'
import { desktop } from '../bridge'
import type { Theme } from '../theme/theme'
import type { Font } from './font'
import { routeKeys } from './keys'
import type { Box } from './layout'
import { enableLinks } from './links'
import { colourOptions } from './palette'
import { moveScrollbarOncePerWrite } from './scrollbar-sync'
import { shareDrawing } from './shared-drawing'
import { acceptTransfers } from './transfers'
import { drawWithWebgl } from './webgl'

/** Where a surface's input goes. */
export interface InputSink {
  type(bytes: Uint8Array): void
  paste(text: string): void
}

export type Shape = Partial<PaneSize> & { fontSize: number }

interface SurfaceOptions {
  /** In whose folder the paths on screen are looked up. With none, nothing is a link. */
  peer: string | null
  font: Font
  scrollback: number
  theme: Theme
  shape: Shape
  onError(message: string): void
}

/** The strip on the right that the scrollbar lies in. */
const SCROLLBAR_WIDTH = 8
/** More lines than any history holds. */
const FAR = 1_000_000

/** The room there is for cells. */
export function boxOf({ clientWidth, clientHeight }: HTMLElement): Box {
  return { width: Math.max(clientWidth - SCROLLBAR_WIDTH, 0), height: clientHeight }
}

/** An xterm.js in an element, with all that is the same whether tmux or a pty is behind it. */
export class Surface {
  readonly terminal: Terminal
  readonly search = new SearchAddon()
  readonly element: HTMLElement
  readonly font: Font
  /** Null while nothing would take the input. */
  sink: InputSink | null = null
  readonly #onError: (message: string) => void
  readonly #lifetime = new AbortController()
  readonly #sharing: IDisposable
  #theme: Theme | null = null
  #webgl: IDisposable | null = null

  constructor(
    element: HTMLElement,
    { peer, font, scrollback, theme, shape, onError }: SurfaceOptions,
  ) {
    this.element = element
    this.font = font
    this.#onError = onError
    const terminal = new Terminal({
      allowProposedApi: true,
      ...shape,
      fontFamily: font.family,
      scrollback,
      // Alt+click would type arrow keys, which move the choice in an agent's dialog.
      altClickMovesCursor: false,
      macOptionClickForcesSelection: true,
    })
    this.terminal = terminal
    this.setTheme(theme)
    terminal.loadAddon(new Unicode11Addon())
    terminal.unicode.activeVersion = '11'
    terminal.loadAddon(this.search)
    if (peer) enableLinks(terminal, peer, this.fail)
    // After the options are set, since each change to one makes an open terminal style itself anew.
    terminal.open(element)
    this.#sharing = shareDrawing(terminal)
    moveScrollbarOncePerWrite(terminal)
    // The DOM holds only the visible rows, so tests and the developer tools read the buffer.
    Object.assign(element, { terminal })

    const { signal } = this.#lifetime
    routeKeys(terminal, {
      type: (bytes) => this.sink?.type(bytes),
      copy: () => this.copy(),
      paste: () => this.paste(),
    })
    acceptTransfers(element, signal, {
      peer,
      paste: (text) => this.#pasteText(text),
      fail: this.fail,
    })
    // The right button opens the menu, so a program that tracks the mouse does not get it as well.
    const keepRightButton = (event: MouseEvent): void => {
      if (event.button === 2) event.stopPropagation()
    }
    element.addEventListener('mousedown', keepRightButton, { capture: true, signal })
  }

  get box(): Box {
    return boxOf(this.element)
  }

  readonly fail = (error: unknown): void => this.#onError(messageOf(error))

  setTheme(theme: Theme): void {
    if (theme === this.#theme) return
    this.#theme = theme
    const background = getComputedStyle(document.documentElement)
      .getPropertyValue('--terminal-bg')
      .trim()
    this.terminal.options = colourOptions(theme, background)
  }

  setFontSize(size: number): void {
    const { terminal } = this
    if (terminal.options.fontSize === size) return
    const { viewportY } = terminal.buffer.active
    terminal.options.fontSize = size
    // xterm.js keeps its scroll position in pixels of the old font, and the next scroll would jump.
    // The top is the one place where the two agree.
    terminal.scrollLines(-FAR)
    terminal.scrollToLine(viewportY)
  }

  setFocused(focused: boolean): void {
    // A terminal keeps Tab for its program, so tabbing through the window must not land in one.
    this.terminal.textarea?.setAttribute('tabindex', focused ? '0' : '-1')
    if (focused) this.terminal.focus()
    else if (document.activeElement === this.terminal.textarea) this.terminal.blur()
  }

  setWebgl(wanted: boolean): void {
    this.#webgl?.dispose()
    this.#webgl = wanted ? drawWithWebgl(this.terminal) : null
  }

  copy(): void {
    const text = this.terminal.getSelection()
    if (text) desktop.call('clipboard.write', { text }).catch(this.fail)
  }

  paste(): void {
    this.terminal.focus()
    desktop.call('clipboard.paste', {}).catch(this.fail)
  }

  dispose(): void {
    this.sink = null
    this.#lifetime.abort()
    this.#sharing.dispose()
    this.setWebgl(false)
    this.terminal.dispose()
  }

  #pasteText(text: string): void {
    if (!this.sink) return
    this.terminal.focus()
    this.terminal.scrollToBottom()
    this.sink.paste(text)
  }
}
