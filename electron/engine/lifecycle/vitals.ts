import { z } from 'zod'

/** What supervision stores of a peer. Every field has a default. */
export const Vitals = z.object({})
export type Vitals = z.infer<typeof Vitals>
