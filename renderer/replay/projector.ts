import type { Terminal } from '@xterm/xterm'
import { describeInterruption, type Frame } from '#shared/recording/clip'
import { countUpTo } from './pace'

type Screen = Pick<Terminal, 'write' | 'resize'>

/** Further ahead than this, a keyframe is quicker than all that leads up to it. */
const MAX_CATCH_UP = 256 * 1024

const BLANK = '\x1bc\x1b[?25l'

/** Keeps a terminal showing the frames up to a time, which may move either way. */
export class Projector {
  readonly #terminal: Screen
  readonly #frames: Frame[]
  readonly #times: number[]
  readonly #resized: () => void
  /** How many frames the terminal has been given, and how many it should have. */
  #drawn = Number.POSITIVE_INFINITY
  #wanted = 0
  #busy = false
  #disposed = false

  constructor(terminal: Screen, frames: Frame[], resized: () => void) {
    this.#terminal = terminal
    this.#frames = frames
    this.#times = frames.map(({ at }) => at)
    this.#resized = resized
  }

  /** While the terminal is busy, only the latest time counts. */
  show(time: number): void {
    this.#wanted = countUpTo(this.#times, time)
    if (!this.#busy) this.#draw()
  }

  dispose(): void {
    this.#disposed = true
  }

  #draw(): void {
    this.#busy = !this.#disposed && this.#wanted !== this.#drawn
    if (!this.#busy) return
    const { frames, jumped } = this.#route()
    this.#drawn = this.#wanted
    // One write is parsed in one go, so the steps on the way are never painted.
    let text = this.#wanted === 0 ? BLANK : ''
    for (const [index, frame] of frames.entries()) {
      if (frame.type === 'screen' && frame.redundant && !(jumped && index === 0)) continue
      if ('cols' in frame) {
        this.#terminal.write(text, () => this.#resize(frame.cols, frame.rows))
        text = ''
      }
      if ('text' in frame) text += frame.text
    }
    this.#terminal.write(text, () => this.#draw())
  }

  /** The frames that lead from what is drawn to what is wanted. */
  #route(): { frames: Frame[]; jumped: boolean } {
    const back = this.#wanted < this.#drawn
    const frames = this.#frames.slice(back ? 0 : this.#drawn, this.#wanted)
    const keyframe = frames.findLastIndex(({ type }) => type === 'screen')
    const skipped = frames
      .slice(0, Math.max(keyframe, 0))
      .reduce((length, frame) => length + ('text' in frame ? frame.text.length : 0), 0)
    const jumped = back || skipped > MAX_CATCH_UP
    return { jumped, frames: jumped ? frames.slice(keyframe) : frames }
  }

  #resize(cols: number, rows: number): void {
    if (this.#disposed) return
    this.#terminal.resize(cols, rows)
    this.#resized()
  }
}

/** What a viewer must know to read the screen at a time rightly. */
export function caveatAt(frames: Frame[], time: number): string | null {
  const latest = frames.findLast(({ at }) => at <= time)
  if (!latest) return 'The recording begins later'
  if (latest.type === 'end') return describeInterruption(latest)
  const gap = frames.findLast((frame) => frame.type === 'gap' && frame.at <= time)
  return gap?.type === 'gap' && time <= gap.until ? describeInterruption(gap) : null
}
