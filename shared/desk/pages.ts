import { z } from 'zod'
import { JudgedAttempt, Model, Post, Problem, Project, Seat, Surface, Task } from './records'

export const Card = Task.pick({
  ref: true,
  project: true,
  title: true,
  state: true,
  reason: true,
  assignee: true,
  coordinator: true,
  dependsOn: true,
}).extend({
  /** The dependencies that are not done. */
  waitsFor: z.array(z.string()),
  /** It is to do, and waits for nothing. */
  ready: z.boolean(),
  criteria: z.number(),
  proven: z.number(),
})
export type Card = z.infer<typeof Card>

/** `peer` is the id of the one that fills it on this machine. */
export const FilledSeat = Seat.extend({ peer: z.string().nullable() })
export type FilledSeat = z.infer<typeof FilledSeat>

export const ThreadHead = Post.pick({
  subject: true,
  task: true,
  participants: true,
  at: true,
}).extend({
  id: z.string(),
  posts: z.number(),
})
export type ThreadHead = z.infer<typeof ThreadHead>

export const Board = z.object({
  dir: z.string(),
  exists: z.boolean(),
  models: z.array(Model),
  executables: z.array(z.string()),
  projects: z.array(Project),
  seats: z.array(FilledSeat),
  tasks: z.array(Card),
  threads: z.array(ThreadHead),
  problems: z.array(Problem),
})
export type Board = z.infer<typeof Board>

export const Thread = z.object({
  id: z.string(),
  /** Oldest first, each with what has become of its mail on this machine. */
  posts: z.array(
    Post.extend({
      receipts: z.array(z.object({ to: z.string(), status: z.string(), resultDue: z.boolean() })),
    }),
  ),
})
export type Thread = z.infer<typeof Thread>

export const TaskPage = Task.extend(Card.shape).extend({
  /** Oldest first. */
  reviews: z.array(JudgedAttempt),
  reviewing: z.boolean(),
  threads: z.array(ThreadHead),
})
export type TaskPage = z.infer<typeof TaskPage>

/** All that is needed to carry on in a seat. Threads have their latest posts. */
export const SeatPage = FilledSeat.extend({
  tasks: z.array(TaskPage),
  coordinates: z.array(Card),
  threads: z.array(Thread),
  /** Files that may be about it, and cannot be read. */
  problems: z.array(Problem),
})
export type SeatPage = z.infer<typeof SeatPage>

export const Focus = z.enum(['REQUIRED', 'USEFUL_BUT_NOT_REQUIRED', 'SPECULATIVE'])

export const Advice = z.object({
  /** A model's id, a surface, files or a focus. Null where there is no safe answer to fall back on. */
  answer: z.union([z.string(), Surface, z.array(z.string()), Focus]).nullable(),
  /** False if this is the fallback, and `reason` then says why. */
  advised: z.boolean(),
  reason: z.string(),
})
export type Advice = z.infer<typeof Advice>
