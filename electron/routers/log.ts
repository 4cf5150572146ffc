import { localTime } from '#shared/time/local-time'
import { visibleText } from '#shared/visible-text'
import { MASK } from '../engine/environment/masking'

/** So that a stranger who keeps knocking cannot fill the pane. */
const REPEATS_AFTER_MS = 60_000
const LINES_REMEMBERED = 100

const secrets: string[] = []
const lastSaid = new Map<string, number>()

export function keepSecret(secret: string): void {
  secrets.push(secret)
}

/** One line in the router's pane. Whatever a stranger wrote stays text there. */
export function log(text: string): void {
  const masked = secrets.reduce((line, secret) => line.replaceAll(secret, MASK), text)
  const time = localTime(Date.now())
  console.log(`${time}  ${visibleText(masked.replace(/\s*\n\s*/g, ' '))}`)
}

export function logRarely(text: string): void {
  const now = performance.now()
  for (const [line, at] of lastSaid) if (now - at > REPEATS_AFTER_MS) lastSaid.delete(line)
  if (lastSaid.has(text) || lastSaid.size >= LINES_REMEMBERED) return
  lastSaid.set(text, now)
  log(text)
}
