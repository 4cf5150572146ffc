import { useEffect, useReducer } from 'react'
import { Alarm } from '#shared/time/alarm'
import { clock } from '#shared/time/clock'

clock.watch()

/** For text about the time: draws its component again after `ms`, and when the laptop wakes. */
export function useRedrawIn(ms: number): void {
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  useEffect(() => {
    const alarm = new Alarm(redraw)
    alarm.set(Date.now() + ms)
    return () => alarm.set(null)
  })
}
