import { z } from 'zod'
import { Move } from '../desk/moves'
import { Advice, Board, FilledSeat, SeatPage, TaskPage, Thread } from '../desk/pages'
import {
  Address,
  Filled,
  JudgedAttempt,
  Line,
  MAX_CHECKPOINT_CHARS,
  MAX_CRITERIA,
  Party,
  Project,
  Slug,
  TaskRef,
  Text,
} from '../desk/records'
import { AbsolutePath, Name, word } from '../words'
import { WorktreeOrder } from '../worktree'
import { None, owner, ownerOrPeer } from './declare'

/** A peer acts as its seat. The owner may act as any, and the Desk's history says so. */
const Acting = z.object({ as: Address.optional() })
const OneTask = z.object({ task: TaskRef })
const OneSeat = z.object({ seat: Address })

const TaskFields = z.object({
  title: Line,
  brief: Text.optional(),
  assignee: Party.nullable().optional(),
  coordinator: Party.optional(),
  dependsOn: z.array(TaskRef).max(200).optional(),
  doneWhen: z
    .array(Filled)
    .min(1, 'give a criterion')
    .max(MAX_CRITERIA)
    .describe('What must be shown to hold.'),
})

export const deskCommands = {
  /** Makes a Desk there, or takes up the one that is there. By default it is in `MUSTER_HOME`. */
  'desk.init': owner(z.object({ dir: AbsolutePath.optional() }), Board),
  'desk.board': ownerOrPeer(None, Board),
  'desk.addProject': owner(
    z.object({
      name: Name,
      repository: AbsolutePath,
      worktreeRoot: AbsolutePath.optional(),
      gates: z.array(word(4000).min(1)).max(50).optional(),
      finalReview: z.boolean().optional(),
    }),
    Project,
  ),

  /** By default, the caller's own. */
  'desk.seat': ownerOrPeer(OneSeat.partial(), SeatPage),
  /** Makes the seat and its worktree. This and the next two are for the owner and coordinators. */
  'desk.spawn': ownerOrPeer(
    z.object({
      project: Name,
      role: Slug,
      name: Slug.optional(),
      purpose: Text.optional(),
      setup: WorktreeOrder.shape.setup,
    }),
    FilledSeat,
  ),
  /** Starts its peer, or makes one. With `replace`, a new one takes the place of the one in it. */
  'desk.launch': ownerOrPeer(
    OneSeat.extend({
      model: word(200).optional().describe('An id in models.yaml.'),
      replace: z.boolean().optional(),
      trust: z.boolean().optional(),
    }),
    FilledSeat,
  ),
  'desk.retire': ownerOrPeer(OneSeat, FilledSeat),
  'desk.checkpoint': ownerOrPeer(Acting.extend({ text: word(MAX_CHECKPOINT_CHARS) }), FilledSeat),

  'desk.task': ownerOrPeer(OneTask, TaskPage),
  'desk.addTask': ownerOrPeer(
    TaskFields.extend({ ...Acting.shape, project: Name.optional(), id: Slug.optional() }),
    TaskPage,
  ),
  /** A criterion that stays keeps its proof. */
  'desk.editTask': ownerOrPeer(
    TaskFields.partial().extend({ ...Acting.shape, ...OneTask.shape }),
    TaskPage,
  ),
  'desk.plan': ownerOrPeer(OneTask.extend({ ...Acting.shape, plan: Text }), TaskPage),
  'desk.prove': ownerOrPeer(
    OneTask.extend({
      ...Acting.shape,
      criterion: z.number().int().min(1).describe('From 1.'),
      proof: Filled,
    }),
    TaskPage,
  ),
  /** Where the project has a final review, `submit` begins one. */
  'desk.move': ownerOrPeer(
    OneTask.extend({ ...Acting.shape, move: Move, reason: Filled.optional() }),
    TaskPage,
  ),
  /** Begins a final review unless one runs. With `wait` it gives that attempt, and otherwise null. */
  'desk.review': ownerOrPeer(
    OneTask.extend({ ...Acting.shape, wait: z.boolean().optional() }),
    JudgedAttempt.nullable(),
  ),
  /** Of its assignee's worktree. */
  'desk.diff': ownerOrPeer(OneTask, z.object({ base: z.string(), diff: z.string() })),

  'desk.thread': ownerOrPeer(z.object({ thread: Slug }), Thread),
  /** Stores it, and then mails it to those who take part. Without `thread`, it begins one. */
  'desk.post': ownerOrPeer(
    Acting.extend({
      body: Filled,
      thread: Slug.optional(),
      subject: Line.optional(),
      task: TaskRef.optional(),
      to: z
        .array(z.string().max(100))
        .max(200)
        .optional()
        .describe('More who take part: seats, "owner", or "all@PROJECT". A task brings its own.'),
      wantsResult: z.boolean().optional(),
      answers: z
        .string()
        .max(100)
        .optional()
        .describe('The id of the post that this is the result of.'),
      /** Posting again with the same key stores nothing more. */
      key: z.string().min(1).max(200).optional(),
    }),
    Thread,
  ),

  /** Changes nothing. `model` is about a seat, and the others about a task. */
  'desk.advise': ownerOrPeer(
    z.object({
      question: z.enum(['model', 'surface', 'scout', 'focus-check']),
      seat: Address.optional(),
      task: TaskRef.optional(),
      action: word(2000).optional().describe('For focus-check: what you think of doing.'),
    }),
    Advice,
  ),
} as const

export const deskEvents = {
  /** Its files, who fills its seats, or which reviews run. */
  'desk.changed': None,
} as const
