import { z } from 'zod'
import { Addresses, Letter } from './message'
import { AbsolutePath, word } from './words'

export const MAX_SCHEDULED_LENGTH = 16_000

/** A name of the IANA database, such as `Europe/Lisbon`. */
const Zone = z.string().min(1, 'name a time zone').max(100)

export const Trigger = z.discriminatedUnion('type', [
  /** `time` is as the clocks of that zone show it: `2027-03-01T14:30`. */
  z.object({ type: z.literal('once'), time: z.string().max(30), zone: Zone }),
  z.object({ type: z.literal('cron'), pattern: z.string().max(200), zone: Zone }),
  /** Each line that the command prints is a message. */
  z.object({
    type: z.literal('watch'),
    command: word(4096).regex(/\S/, 'give the command to watch'),
    cwd: AbsolutePath,
  }),
])
export type Trigger = z.infer<typeof Trigger>

const Text = word(MAX_SCHEDULED_LENGTH)

export const ScheduleDraft = z.object({
  to: Addresses,
  topic: Letter.shape.topic,
  /** For a watch it may be empty, and stands before each line. */
  body: Text,
  trigger: Trigger,
})
export type ScheduleDraft = z.infer<typeof ScheduleDraft>

/** As it is stored: `to` holds ids and `@` addresses. A new field needs a default. */
export const ScheduleRecord = ScheduleDraft.extend({
  id: z.string(),
  /** `owner`, or the id of the peer that made it for itself. */
  author: z.string(),
  paused: z.boolean(),
  /** Its next run is the first that falls after this. */
  since: z.number(),
  runs: z.number(),
  lastRunAt: z.number().nullable(),
  /** The messages of that run, and the earlier ones that still waited then. */
  lastMessages: z.array(z.string()),
  /** A one-off that has run, or a watch whose command has ended well. */
  done: z.boolean(),
  /** Why its last run sent nothing, or left someone out. */
  problem: z.string().nullable(),
  /** When its watched command last failed. */
  failedAt: z.number().optional(),
})
export type ScheduleRecord = z.infer<typeof ScheduleRecord>

export const Schedule = ScheduleRecord.extend({
  /** The names of `to`, in its order. */
  names: z.array(z.string()),
  /** It lies in the past if it has been missed. Null for a watch, and if paused or done. */
  nextAt: z.number().nullable(),
})
export type Schedule = z.infer<typeof Schedule>

/** What a watched command has done. */
export const Watched = z.discriminatedUnion('type', [
  /** The same `key` again stores nothing more. */
  z.object({ type: z.literal('printed'), text: Text.regex(/\S/), key: z.string().max(100) }),
  /** With no problem, it is done. */
  z.object({ type: z.literal('ended'), problem: z.string().max(1000).nullable() }),
])
export type Watched = z.infer<typeof Watched>

export function describeTrigger(trigger: Trigger): string {
  if (trigger.type === 'watch') return `each line of: ${trigger.command}`
  if (trigger.type === 'cron') return `${trigger.pattern} (${trigger.zone})`
  return `once at ${trigger.time.replace('T', ' ')} (${trigger.zone})`
}

export function localZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone
}

/** A one-off at this moment, to the second. */
export function onceAt(at: number, zone: string): Trigger {
  // Swedish writes a time as ISO 8601 does.
  const shown = (timeZone: string, when = at): string =>
    new Date(when).toLocaleString('sv', { timeZone }).replace(' ', 'T')
  // Where clocks go back, an hour's times come twice, and would be read as the first.
  const named = shown(zone) === shown(zone, at - 3_600_000) ? 'UTC' : zone
  return { type: 'once', time: shown(named), zone: named }
}
