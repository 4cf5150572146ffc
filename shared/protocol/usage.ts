import { z } from 'zod'
import { DayUsage } from '../usage'
import { owner } from './declare'

export const usageCommands = {
  /** A row for each peer and day with any use, of this many days up to today. Oldest first. */
  'usage.days': owner(z.object({ days: z.number().int().min(1).max(366) }), z.array(DayUsage)),
} as const
