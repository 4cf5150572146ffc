import { z } from 'zod'
import { DayUsage, Spent } from '../usage'
import { None, owner } from './declare'

export const usageCommands = {
  /** A row for each peer and day with any use, of this many days up to today. Oldest first. */
  'usage.days': owner(z.object({ days: z.number().int().min(1).max(366) }), z.array(DayUsage)),
  /** Of the whole fleet, with peers that have been removed. */
  'usage.today': owner(None, Spent),
} as const

export const usageEvents = {
  /** What `usage.today` now gives. */
  'usage.changed': Spent,
} as const
