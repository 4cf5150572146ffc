import { z } from 'zod'

/** What supervision stores of a peer. Every field has a default. */
export const Vitals = z.object({
  /** Set while it is `starting` with no process yet: the earliest time for one. */
  dueAt: z.number().nullable().default(null),
  /** The start that is due or under way begins a new conversation. */
  fresh: z.boolean().default(false),
  /** Set while its processes are being ended, so that no later engine takes that for a death. */
  endingAs: z.enum(['asleep', 'stopped', 'starting']).nullable().default(null),
  /** When it died, each time since it was last well. Oldest first. */
  deaths: z.array(z.number()).default([]),
  /** When it became ready, or when a turn last began or ended. */
  activeAt: z.number().default(0),
  /** It has been given a prompt in this launch. */
  prompted: z.boolean().default(false),
  /** How far its latest turn has been seen to get. */
  turn: z.enum(['given', 'working', 'over']).default('over'),
})
export type Vitals = z.infer<typeof Vitals>

export const NO_VITALS: Vitals = Vitals.parse({})
