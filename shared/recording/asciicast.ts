import { MIN_PANE } from '../pane'
import { type Clip, describeInterruption, type Frame, MAX_IDLE_MS } from './clip'

type CastEvent = [code: 'o' | 'r' | 'm', data: string]

/** The lines of an asciicast v2 file, each with its line feed. `mark` labels the clip's moment. */
export function* asciicastLines(clip: Clip, title: string, mark: string): Generator<string> {
  const { cols, rows } = clip.frames.find((frame) => frame.type === 'screen') ?? MIN_PANE
  const line = (at: number, event: CastEvent): string =>
    `${JSON.stringify([(at - clip.from) / 1000, ...event])}\n`
  yield `${JSON.stringify({
    version: 2,
    width: cols,
    height: rows,
    timestamp: Math.floor(clip.from / 1000),
    idle_time_limit: MAX_IDLE_MS / 1000,
    title,
  })}\n`
  let size = `${cols}x${rows}`
  let marked = false
  for (const frame of clip.frames) {
    if (!marked && frame.at > clip.at) {
      marked = true
      yield line(clip.at, ['m', mark])
    }
    if ('cols' in frame && size !== `${frame.cols}x${frame.rows}`) {
      size = `${frame.cols}x${frame.rows}`
      yield line(frame.at, ['r', size])
    }
    const event = eventOf(frame)
    if (event) yield line(frame.at, event)
  }
  if (!marked) yield line(clip.at, ['m', mark])
}

function eventOf(frame: Frame): CastEvent | null {
  if (frame.type === 'resize' || (frame.type === 'screen' && frame.redundant)) return null
  return 'text' in frame ? ['o', frame.text] : ['m', describeInterruption(frame)]
}
