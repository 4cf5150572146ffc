import { useEffect, useState } from 'react'

interface Playback {
  position: number
  playing: boolean
  seek(position: number): void
  toggle(): void
}

/** A position from 0 to `length`, which moves with the clock while it plays. */
export function usePlayback(
  length: number,
  speed: number,
  initial: { position: number; playing: boolean },
): Playback {
  const [position, setPosition] = useState(initial.position)
  const [playing, setPlaying] = useState(initial.playing)
  if (playing && position >= length) setPlaying(false)

  useEffect(() => {
    if (!playing) return
    let before: number | undefined
    let request = requestAnimationFrame(function advance(now) {
      const passed = (now - (before ?? now)) * speed
      before = now
      setPosition((current) => Math.min(current + passed, length))
      request = requestAnimationFrame(advance)
    })
    return () => cancelAnimationFrame(request)
  }, [playing, speed, length])

  return {
    position,
    playing,
    seek: (wanted) => setPosition(Math.min(Math.max(wanted, 0), length)),
    toggle() {
      if (!playing && position >= length) setPosition(0)
      setPlaying(!playing)
    },
  }
}
