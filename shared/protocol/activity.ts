import { z } from 'zod'
import { ActivityPage, ActivityQuery, Entry } from '../activity'
import { Absence } from '../recording/absence'
import { OnePeer, owner } from './declare'

export const activityCommands = {
  /** Newest first. */
  'activity.search': owner(ActivityQuery, ActivityPage),
  'activity.get': owner(Entry.pick({ id: true }), Entry),
  /** The segments that may hold something of a span, oldest first, each named by its start. */
  'recording.find': owner(
    OnePeer.extend({ from: z.number(), at: z.number(), to: z.number() }),
    z.object({
      segments: z.array(z.object({ start: z.number(), bytes: z.number() })),
      /** Why the moment `at` itself is not recorded. */
      absence: Absence.nullable(),
    }),
  ),
  /** The next piece of a segment. It is empty at the end, and once the segment has been dropped. */
  'recording.read': owner(
    OnePeer.extend({ start: z.number(), offset: z.number().int().nonnegative() }),
    z.object({ base64: z.string() }),
  ),
} as const

export const activityEvents = {
  /** A new entry, or one that has been corrected. */
  'activity.changed': Entry,
} as const
