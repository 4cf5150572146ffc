import { type ReactNode, useRef } from 'react'
import './splitter.css'

const KEY_STEP = 16

interface SplitterProps {
  label: string
  /** The side of the splitter on which the panel lies. */
  panel: 'left' | 'right'
  width: number
  range: { min: number; max: number }
  onResize(width: number): void
}

export function Splitter({ label, panel, width, range, onResize }: SplitterProps): ReactNode {
  const grabbed = useRef({ x: 0, width })
  const resize = (from: number, rightwards: number): void => {
    const wanted = Math.round(from + (panel === 'left' ? rightwards : -rightwards))
    onResize(Math.min(range.max, Math.max(range.min, wanted)))
  }
  return (
    <hr
      className="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={range.min}
      aria-valuemax={range.max}
      onPointerDown={(event) => {
        grabbed.current = { x: event.clientX, width }
        event.currentTarget.setPointerCapture(event.pointerId)
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return
        resize(grabbed.current.width, event.clientX - grabbed.current.x)
      }}
      onKeyDown={(event) => {
        if (event.key === 'ArrowLeft') resize(width, -KEY_STEP)
        if (event.key === 'ArrowRight') resize(width, KEY_STEP)
      }}
    />
  )
}
