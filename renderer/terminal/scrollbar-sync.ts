import type { Terminal } from '@xterm/xterm'

interface Internals {
  _core?: {
    _viewport?: { _sync?(row?: number): void }
    _inputHandler?: { parse?(...args: unknown[]): unknown }
  }
}

/**
 * xterm.js moves its scrollbar, and sets a timer to fade it, for each line that scrolls in. That is
 * over half of what a long history takes to parse. It has no option for this, so this reaches into
 * the pinned version. With another that lacks these members, writes are only slower.
 */
export function moveScrollbarOncePerWrite(terminal: Terminal): void {
  const { _viewport: viewport, _inputHandler: input } = (terminal as Internals)._core ?? {}
  const [sync, parse] = [viewport?._sync?.bind(viewport), input?.parse?.bind(input)]
  if (!viewport || !input || !sync || !parse) return
  let parsing = false
  let due = false
  viewport._sync = (row) => {
    due = parsing
    if (!parsing) sync(row)
  }
  input.parse = (...args) => {
    parsing = true
    try {
      return parse(...args)
    } finally {
      parsing = false
      if (due) viewport._sync?.()
    }
  }
}
