import { type Duration, describeDuration, HOUR, SECOND } from '../controls/duration'

/** `1:58` in the last hour, and `5h` or `2d` before it. It never overstates what is left. */
export function describeTimeLeft(milliseconds: number): Duration {
  const left = Math.max(0, milliseconds)
  if (left >= HOUR) return { text: describeDuration(left).text, validFor: (left % HOUR) + 1 }
  const seconds = Math.floor(left / SECOND)
  const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
  return { text, validFor: seconds === 0 ? HOUR : (left % SECOND) + 1 }
}
