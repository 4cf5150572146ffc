import { z } from 'zod'
import { PeerId } from './peer'
import { word } from './words'

/** Of a file that is read or written, and of a command's output. */
export const MAX_JOB_BYTES = 1024 * 1024
const MAX_JOB_SECONDS = 86_400

const JobPath = word(4096).min(1, 'give a path')
const Bytes = z.base64().max(Math.ceil(MAX_JOB_BYTES / 3) * 4, 'a file is limited to 1 MB')
export const JobId = z.string().regex(/^j_[0-9a-f]{12}$/, 'not the id of a job')

/** Paths are counted from the worker's folder. */
export const Task = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('command'),
    command: word(16_000).regex(/\S/, 'give a command'),
    cwd: JobPath.default('.'),
    seconds: z.number().int().min(1).max(MAX_JOB_SECONDS).default(3600),
  }),
  z.object({ type: z.literal('read'), path: JobPath }),
  z.object({ type: z.literal('write'), path: JobPath, base64: Bytes }),
])
export type Task = z.infer<typeof Task>

export const JobOrder = z.object({
  /** `NAME` or `HOST/NAME`. It may be left out if there is one worker. */
  worker: z.string().max(65).optional(),
  task: Task,
  /** It is run again if its worker dies. */
  repeatable: z.boolean().default(false),
})
export type JobOrder = z.infer<typeof JobOrder>

export const JobRequest = JobOrder.extend({ id: JobId, peer: PeerId })
export type JobRequest = z.infer<typeof JobRequest>

/** A new field needs a default. */
export const Job = JobOrder.extend({
  id: JobId,
  /** Null for the owner's. */
  peer: z.object({ id: PeerId, name: z.string() }).nullable(),
  /** A job that is `lost` and repeatable is `running` again once a worker has it. */
  state: z.enum(['asking', 'denied', 'queued', 'running', 'done', 'failed', 'lost']),
  /** How often a worker has begun it. */
  attempts: z.number(),
  /** Of a command that ran to its end. */
  exit: z.number().nullable(),
  reason: z.string().nullable(),
  askedAt: z.number(),
  /** When its state last changed. */
  since: z.number(),
})
export type Job = z.infer<typeof Job>

/** What a worker tells the console. Output names its place, so that hearing it twice does no harm. */
export const JobNews = z.intersection(
  z.object({ id: JobId, attempt: z.number() }),
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('begun') }),
    z.object({ type: z.literal('output'), offset: z.number().int().min(0), base64: Bytes }),
    z.object({
      type: z.literal('ended'),
      state: z.enum(['done', 'failed', 'lost']),
      exit: z.number().nullable(),
      reason: z.string().max(5000).nullable(),
    }),
  ]),
)
export type JobNews = z.infer<typeof JobNews>

export const Worker = z.object({
  name: z.string(),
  workdir: z.string(),
  readonly: z.boolean(),
  /** A process serves it now. */
  serving: z.boolean(),
  running: z.number(),
  queued: z.number(),
})
export type Worker = z.infer<typeof Worker>

export function isOver({ state, repeatable }: Pick<Job, 'state' | 'repeatable'>): boolean {
  return (
    state === 'done' ||
    state === 'failed' ||
    state === 'denied' ||
    (state === 'lost' && !repeatable)
  )
}

export function describeTask(task: Task): string {
  return task.type === 'command' ? task.command : `${task.type} ${task.path}`
}

/** To follow "it" or a job's id. */
export function describeJobState({ state, exit, reason, worker }: Job): string {
  const words: Record<Job['state'], string> = {
    asking: 'waits for the owner',
    denied: 'was denied',
    queued: `waits for ${worker}`,
    running: `runs on ${worker}`,
    done: `is done on ${worker}`,
    failed: exit === null ? 'failed' : `exited with status ${exit} on ${worker}`,
    lost: `was lost on ${worker}`,
  }
  return `${words[state]}${reason ? `: ${reason}` : ''}`
}
