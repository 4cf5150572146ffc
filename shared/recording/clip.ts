import type { PaneSize } from '../pane'
import { DrawingFilter } from './drawing'
import { type TapeRecord, textOf } from './records'

/** A moment, and the time around it. */
export interface Span {
  from: number
  at: number
  to: number
}

/** A reset leaves the cursor hidden if it was. */
const RESET = '\x1bc\x1b[?25h'

/** A pause plays no longer than this. */
export const MAX_IDLE_MS = 2000

export type Frame =
  /** One that is `redundant` shows what the frames before it have drawn, and is there to seek to. */
  | ({ type: 'screen'; at: number; text: string; redundant: boolean } & PaneSize)
  | { type: 'output'; at: number; text: string }
  | Extract<TapeRecord, { type: 'resize' | 'gap' | 'end' }>

/** What a terminal showed over a span. The frames that set the scene are timed at its start. */
export interface Clip extends Span {
  /** The first is a screen. */
  frames: Frame[]
}

/** The span is narrowed to what was recorded, but keeps its moment. Null if nothing was. */
export function cutClip(records: Iterable<TapeRecord>, { from, at, to }: Span): Clip | null {
  const frames: Frame[] = []
  let filter = new DrawingFilter()
  let exact = false
  let time = from
  for (const record of records) {
    if (record.type === 'checkpoint') continue
    if (record.at > to) break
    const early = record.at < from
    time = Math.max(time, record.at)
    if (record.type === 'screen') {
      const needed = record.needed || frames.length === 0
      if (!needed && !record.exact) continue
      const redundant = !needed && exact
      const fresh = new DrawingFilter()
      const text = RESET + fresh.pass(record.text)
      if (!redundant) filter = fresh
      exact = record.exact
      frames.push({
        type: 'screen',
        at: time,
        cols: record.cols,
        rows: record.rows,
        text,
        redundant,
      })
    } else if (frames.length === 0) continue
    else if (record.type === 'output')
      frames.push({ type: 'output', at: time, text: filter.pass(textOf(record.bytes)) })
    else if (record.type === 'end' && early) frames.length = 0
    else if (record.type !== 'gap' || record.until >= from) frames.push({ ...record, at: time })
  }
  const [first] = frames
  return first ? { frames, at, from: Math.min(first.at, at), to: Math.max(time, at) } : null
}

export function describeInterruption(frame: Extract<Frame, { type: 'gap' | 'end' }>): string {
  if (frame.type === 'end') return frame.why === 'off' ? 'Recording was turned off' : 'Not running'
  return frame.lost
    ? 'Some output of this time was not kept'
    : 'Muster was not running, so the output of this time comes all at once'
}
