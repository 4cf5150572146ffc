import { z } from 'zod'
import { OWNER } from '../peer'
import { Verdict } from '../receipt'
import { filled, Name, word } from '../words'

const MAX_TEXT_CHARS = 20_000
export const MAX_CHECKPOINT_CHARS = 4000
export const MAX_CRITERIA = 50

const SLUG = '[A-Za-z0-9][\\w.-]{0,62}'
const PROJECT = '[a-z][a-z0-9-]{0,31}'

/** It names a file and goes into branches, so it holds no slash and starts with no dot or dash. */
export const Slug = z
  .string()
  .regex(
    new RegExp(`^${SLUG}$`),
    'use up to 63 letters, digits, dots and hyphens, starting with a letter or digit',
  )

export const Address = z
  .string()
  .regex(new RegExp(`^${SLUG}@${PROJECT}$`), 'give a seat, such as driver.refunds@shop')

/** Who can act on the Desk. */
export const Party = z
  .string()
  .regex(
    new RegExp(`^(${OWNER}|${SLUG}@${PROJECT})$`),
    'give owner, or a seat such as driver.refunds@shop',
  )

export const TaskRef = z
  .string()
  .regex(new RegExp(`^(${PROJECT}/)?${SLUG}$`), 'give a task, such as shop/refunds')

export const Text = word(MAX_TEXT_CHARS)
export const Filled = filled(MAX_TEXT_CHARS)
export const Line = word(200).regex(/^[^\n]*\S[^\n]*$/, 'give one line')

const Role = z.object({
  address: z.string(),
  worktree: z.string(),
  branch: z.string().nullable(),
  base: z.string().nullable(),
})

export const Project = z.object({
  name: Name,
  repository: z.string(),
  worktreeRoot: z.string(),
  gates: z.array(z.string()),
  roles: z.record(z.string(), Role),
  finalReview: z.boolean(),
})
export type Project = z.infer<typeof Project>

export const Model = z.object({
  id: z.string(),
  executable: z.string(),
  args: z.array(z.string()),
  enabled: z.boolean(),
})
export type Model = z.infer<typeof Model>

export const Seat = z.object({
  address: Address,
  project: Name,
  role: z.string(),
  purpose: z.string(),
  branch: z.string().nullable(),
  /** Null for one that runs headless. */
  worktree: z.string().nullable(),
  /** The `id` in models.yaml that last filled it. */
  model: z.string().nullable(),
  checkpoint: z.string(),
  retired: z.boolean(),
})
export type Seat = z.infer<typeof Seat>

export const TaskState = z.enum(['todo', 'in_progress', 'review', 'done', 'blocked'])
export type TaskState = z.infer<typeof TaskState>

const Criterion = z.object({ criterion: z.string(), proof: z.string() })

export const Task = z.object({
  /** `PROJECT/ID` */
  ref: z.string(),
  project: Name,
  title: z.string(),
  brief: z.string(),
  /** The assignee's own. */
  plan: z.string(),
  coordinator: Party,
  assignee: Party.nullable(),
  dependsOn: z.array(z.string()),
  doneWhen: z.array(Criterion),
  state: TaskState,
  /** Why it is blocked, or was returned. */
  reason: z.string(),
  /** Where unblocking takes it. */
  blockedFrom: TaskState.nullable(),
  /** Its worktree's commit when it was started. Once it is done, the two ends of its diff. */
  baseCommit: z.string().nullable(),
  doneCommit: z.string().nullable(),
})
export type Task = z.infer<typeof Task>

export const Decision = z.enum(['APPROVE', 'RETURN', 'ESCALATE'])
export const Surface = z.enum(['LOCAL', 'ASSEMBLED', 'JOURNEY', 'SYSTEM'])
export type Surface = z.infer<typeof Surface>

/** One try at a final review. */
export const Attempt = z.object({
  task: z.string(),
  number: z.number(),
  at: z.number(),
  commit: z.string(),
  /** The digest of the criteria that it judged. */
  criteriaDigest: z.string(),
  /** `RED`: a gate failed, so no reviewer ran. `FAILED`: the reviewer gave no usable decision. */
  outcome: z.enum([...Decision.options, 'RED', 'FAILED']),
  reasons: z.string(),
  gates: z.array(
    z.object({ command: z.string(), exit: z.number().nullable(), output: z.string() }),
  ),
  /** The reviewer's seat, and the reviewer that filled it. */
  seat: z.string().nullable(),
  reviewer: z.string().nullable(),
  surface: Surface.nullable(),
  findings: z.array(
    z.object({
      criterion: z.string(),
      expected: z.string(),
      observed: z.string(),
      evidence: z.string(),
    }),
  ),
})
export type Attempt = z.infer<typeof Attempt>

export const JudgedAttempt = Attempt.extend({
  /** Of its receipt, from the files as they are now. Null if no reviewer ran. */
  receipt: Verdict.nullable(),
  /** Holds its packet, answer and receipts. */
  dir: z.string(),
})
export type JudgedAttempt = z.infer<typeof JudgedAttempt>

export const Post = z.object({
  id: z.string(),
  thread: z.string(),
  at: z.number(),
  from: Party,
  /** All who take part as of this post. */
  participants: z.array(Party),
  subject: z.string(),
  task: z.string().nullable(),
  body: z.string(),
  wantsResult: z.boolean(),
  answers: z.string().nullable(),
  /** The mail party that announced it, on the machine where it was written. */
  sentAs: z.string().nullable(),
})
export type Post = z.infer<typeof Post>

export const Problem = z.object({
  file: z.string(),
  line: z.number().nullable(),
  message: z.string(),
})
export type Problem = z.infer<typeof Problem>

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line === null ? '' : `, line ${line}`}: ${message}`
}

export const projectOf = (address: string): string => address.slice(address.indexOf('@') + 1)

export function describeUnknownRole(
  { name, roles }: Pick<Project, 'name' | 'roles'>,
  role: string,
): string {
  return `${name} has no role ${role}. It has: ${Object.keys(roles).join(', ') || 'none'}`
}
