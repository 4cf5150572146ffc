import { Cron } from 'croner'
import { messageOf, Refusal } from './refusal'
import type { Trigger } from './schedule'

const LOCAL_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?$/

export function checkZone(zone: string): void {
  try {
    Intl.DateTimeFormat('en', { timeZone: zone })
  } catch {
    throw new Refusal('invalid', `There is no time zone "${zone}". Name one such as Europe/Lisbon.`)
  }
}

/** The first time after `after`, or null if there is none. Refuses a trigger that cannot be read. */
export function nextRun(trigger: Trigger, after: number): number | null {
  if (trigger.type === 'watch') return null
  checkZone(trigger.zone)
  const once = trigger.type === 'once'
  const text = (once ? trigger.time : trigger.pattern).trim()
  const refusal = (cause: string): Refusal =>
    new Refusal(
      'invalid',
      once
        ? `"${text}" is not a time. Write it as 2027-03-01T14:30.`
        : `"${text}" is not a cron pattern: ${cause}. For 9:30 on weekdays, write: 30 9 * * 1-5`,
    )
  // The library tells a time from a pattern by its colon.
  if (once ? !LOCAL_TIME.test(text) : text.includes(':')) throw refusal('it holds a colon')
  try {
    const cron = new Cron(once ? text.replace(' ', 'T') : text, { timezone: trigger.zone })
    return cron.nextRun(new Date(after))?.getTime() ?? null
  } catch (error) {
    throw refusal(messageOf(error).replace(/^Cron\w*: |\.$/g, ''))
  }
}

/** Up to `count` times. Refuses a trigger that would never run. */
export function comingRuns(trigger: Trigger, now: number, count: number): number[] {
  const runs: number[] = []
  for (let at = nextRun(trigger, now); at !== null && runs.length < count; ) {
    runs.push(at)
    at = nextRun(trigger, at)
  }
  if (runs.length > 0 || trigger.type === 'watch') return runs
  const cause =
    trigger.type === 'once' ? 'That time has passed' : 'No day to come fits that pattern'
  throw new Refusal('invalid', `${cause}, so it would never run.`)
}
