import type { Terminal } from '@xterm/xterm'
import { actionFor } from '#shared/shortcuts'
import { desktop } from '../bridge'

/** Alt+Enter, which agents read as a new line whichever keyboard protocol they have asked for. */
const NEW_LINE = '\x1b\r'

interface KeyTargets {
  type(bytes: Uint8Array): void
  copy(): void
  paste(): void
}

/** Decides which keys the program gets, and as what bytes. */
export function routeKeys(terminal: Terminal, targets: KeyTargets): void {
  terminal.attachCustomKeyEventHandler((event) => {
    // Left unhandled, the Alt of Alt+B would move the focus to the menu bar on Linux.
    if (event.key === 'Alt') event.preventDefault()
    if (event.type !== 'keydown') return true
    // On such a key xterm.js would send the unfinished text, and later the committed text too.
    if (event.isComposing) return false
    const action = actionFor(event, desktop.platform)
    if (action === 'copy' || action === 'paste') {
      event.preventDefault()
      targets[action]()
    }
    return action === null
  })

  // Shift+Enter passes through xterm.js, which first sends any text just committed before it.
  let shiftEnter = false
  terminal.onKey(({ key, domEvent }) => {
    shiftEnter = key === '\r' && domEvent.key === 'Enter' && domEvent.shiftKey
  })
  const encoder = new TextEncoder()
  terminal.onData((data) => {
    targets.type(encoder.encode(shiftEnter && data === '\r' ? NEW_LINE : data))
    shiftEnter = false
  })
  // The oldest mouse encoding is not UTF-8.
  terminal.onBinary((data) => targets.type(Uint8Array.from(data, (byte) => byte.charCodeAt(0))))
}
