import { z } from 'zod'
import { JobId, Task } from '#shared/job'

export const LEASE_MS = 12_000
/** So often in a lease, a worker renews its hold on each job and tells the console of it. */
export const BEATS_A_LEASE = 3
export const BEAT_MS = LEASE_MS / BEATS_A_LEASE
/** A job that nobody has begun by then is not run any more. */
export const QUEUE_MS = 60 * 60_000
export const NOT_TAKEN = 'no worker took it within an hour'
export const MAX_JOB_ATTEMPTS = 3

/** What the console puts into a worker's queue. */
export const Assignment = z.object({
  id: JobId,
  task: Task,
  repeatable: z.boolean(),
  queuedAt: z.number(),
})
export type Assignment = z.infer<typeof Assignment>

/** The jobs that one worker has in hand. */
export const Beat = z.array(JobId).max(1000)

/** In the description of a worker's consumer. */
export const Post = z.object({ workdir: z.string().max(4096), readonly: z.boolean() })
