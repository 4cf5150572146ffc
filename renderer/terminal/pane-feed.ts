import type { Terminal } from '@xterm/xterm'
import type { PaneFrame } from '#shared/protocol/frames'
import { findPlace, type ReadingPlace, readingPlace } from './reading-place'

/** Abandons any half-read sequence, resets the terminal, and shows the cursor, which reset omits. */
const RESET = new TextEncoder().encode('\x18\x1bc\x1b[?25h')
const HIDE_CURSOR = '\x1b[?25l'

interface FeedListener {
  /** The terminal has taken a snapshot's size, and its content comes next. */
  resized(live: boolean): void
  parsed(bytes: number): void
}

/** Writes one frame. Each step takes its turn in xterm.js's queue, behind the frames before it. */
export function feedPane(terminal: Terminal, frame: PaneFrame, listener: FeedListener): void {
  if (frame.type === 'output') {
    terminal.write(frame.data, () => listener.parsed(frame.data.length))
    return
  }
  let place: ReadingPlace | null = null
  terminal.write('', () => {
    place = readingPlace(terminal.buffer.active)
    terminal.resize(frame.cols, frame.rows)
    listener.resized(frame.live)
  })
  // One write is parsed in one go, so the blank screen after the reset is never painted.
  const whole = new Uint8Array(RESET.length + frame.data.length)
  whole.set(RESET)
  whole.set(frame.data, RESET.length)
  terminal.write(whole, () => {
    // A terminal works off its queue even after its view has gone, and then cannot scroll.
    if (place && terminal.element?.isConnected) {
      terminal.scrollToLine(findPlace(terminal.buffer.active, place))
    }
    listener.parsed(frame.data.length)
  })
  if (!frame.live) terminal.write(HIDE_CURSOR)
}
