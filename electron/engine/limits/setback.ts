import { z } from 'zod'
import { Limit } from '#shared/limit'
import { RuntimeSettings } from '#shared/peer'

const Stall = z.object({
  limit: Limit,
  /** The launch that reported it. */
  launch: z.string(),
  retrying: z.boolean(),
  unbegun: z.string().nullable(),
  /** Its reset time has come, and what was to be done then is done. */
  released: z.boolean(),
})
export type Stall = z.infer<typeof Stall>

const FailedOver = z.object({
  /** What it goes back to. */
  first: RuntimeSettings,
  conversation: z
    .object({ id: z.string(), used: z.boolean(), transcript: z.string().nullable() })
    .nullable(),
  stall: Stall,
  /** The second runtime is up, and has been given the message. */
  handed: z.boolean(),
})
export type FailedOver = z.infer<typeof FailedOver>

/** What is stored of a peer's limit. Every field has a default. */
export const Setback = z.object({
  stall: Stall.nullable().default(null),
  /** Set while its first runtime is being ended for this stall, so that a later engine goes on. */
  leaving: Stall.nullable().default(null),
  /** Set while it runs on its second runtime. */
  failedOver: FailedOver.nullable().default(null),
  /** The last message for which a failover was tried, so that none is tried twice. */
  tried: z.string().nullable().default(null),
})
export type Setback = z.infer<typeof Setback>
