import { z } from 'zod'
import { Limit } from '#shared/limit'

/** What is stored of a peer's limit. Every field has a default. */
export const Setback = z.object({
  limit: Limit.nullable().default(null),
  /** Set while it runs on its second runtime. */
  failedOver: z.object({ runtime: z.string() }).nullable().default(null),
})
export type Setback = z.infer<typeof Setback>
