import { Crosshair, Pause, Play } from 'lucide-react'
import { type CSSProperties, type KeyboardEvent, type ReactNode, useMemo, useState } from 'react'
import type { Clip } from '#shared/recording/clip'
import { IconButton } from '../controls/Button'
import { clockOf } from '../controls/times'
import { Pace } from './pace'
import { caveatAt } from './projector'
import { ReplayScreen } from './ReplayScreen'
import { usePlayback } from './use-playback'

export const SCRUBBER_ID = 'replay-scrubber'

const SPEEDS = [0.5, 1, 2, 4, 8, 16]
const STEP_MS = 1000
const BIG_STEP_MS = 10_000

interface PlayerProps {
  name: string
  clip: Clip
  /** Otherwise it waits at the clip's moment. */
  autoplay: boolean
}

export function Player({ name, clip, autoplay }: PlayerProps): ReactNode {
  const pace = useMemo(() => new Pace(clip), [clip])
  const mark = pace.positionOf(clip.at)
  const [speed, setSpeed] = useState(1)
  const playback = usePlayback(pace.length, speed, { position: mark, playing: autoplay })
  const { position, playing, seek, toggle } = playback
  const time = pace.timeAt(position)
  const caveat = caveatAt(clip.frames, time)
  const share = (part: number): number => part / (pace.length || 1)

  // In the capture phase, because a terminal that was clicked would keep every key.
  const onKey = (event: KeyboardEvent): void => {
    if (event.key === 'Tab') event.stopPropagation()
    const ownKeys = event.target instanceof HTMLSelectElement
    const pressesButton = event.key === ' ' && event.target instanceof HTMLButtonElement
    if (ownKeys || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return
    const step = event.shiftKey ? BIG_STEP_MS : STEP_MS
    const actions: Record<string, () => void> = {
      ' ': toggle,
      ArrowLeft: () => seek(position - step),
      ArrowRight: () => seek(position + step),
      Home: () => seek(0),
      End: () => seek(pace.length),
      e: () => seek(mark),
    }
    const action = actions[event.key]
    if (!action) return
    event.preventDefault()
    event.stopPropagation()
    action()
  }

  return (
    <div className="player" onKeyDownCapture={onKey}>
      <div className="player-screen">
        <ReplayScreen name={name} frames={clip.frames} time={time} />
        <p className="player-caveat" role="status">
          {caveat}
        </p>
      </div>
      <div className="player-controls">
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          shortcut="Space"
          onClick={toggle}
        />
        <IconButton
          icon={Crosshair}
          label="Go to the event"
          shortcut="E"
          onClick={() => seek(mark)}
        />
        <div
          className="player-track"
          style={{ '--mark': share(mark), '--played': share(position) } as CSSProperties}
        >
          <input
            id={SCRUBBER_ID}
            type="range"
            aria-label="Position"
            aria-valuetext={clockOf(time)}
            max={pace.length}
            value={Math.round(position)}
            onChange={(event) => seek(event.target.valueAsNumber)}
          />
        </div>
        <time>{clockOf(time)}</time>
        <span className="player-offset" title="From the event">
          {describeOffset(time - clip.at)}
        </span>
        <select
          className="input"
          aria-label="Speed"
          value={speed}
          onChange={(event) => setSpeed(Number(event.target.value))}
        >
          {SPEEDS.map((option) => (
            <option key={option} value={option}>
              {option}×
            </option>
          ))}
        </select>
      </div>
    </div>
  )
}

function describeOffset(milliseconds: number): string {
  if (milliseconds === 0) return 'event'
  const seconds = Math.round(Math.abs(milliseconds) / 1000)
  const sign = milliseconds < 0 ? '−' : '+'
  return `${sign}${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}
