import { parse as splitWords } from 'shell-quote'
import { z } from 'zod'
import {
  Address,
  Attempt,
  Party,
  projectOf,
  Slug,
  Surface,
  TaskRef,
  TaskState,
} from '#shared/desk/records'
import { OWNER } from '#shared/peer'
import { Name } from '#shared/words'
import type { Content } from '../entries'

// Numbers reach these schemas as they were written, so that `1.10` stays what it is.
const scalar = z.union([z.string(), z.boolean().transform(String)], { error: 'give a text' })
const text = scalar.nullish().transform((value) => value ?? '')
const optional = <T>(schema: z.ZodType<T, string>): z.ZodType<T | null> =>
  text.transform((value) => value || null).pipe(schema.nullable())
const flag = (otherwise: boolean): z.ZodType<boolean> =>
  z
    .union([z.boolean(), z.stringbool()], { error: 'give true or false' })
    .nullish()
    .transform((value) => value ?? otherwise)
/** A single value stands for a list of one. */
const list = <T>(schema: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess(
    (value) => (Array.isArray(value) ? value : value == null ? [] : [value]),
    z.array(schema),
  )
const map = <T>(schema: z.ZodType<T>): z.ZodType<Record<string, T>> =>
  z.preprocess((value) => value ?? {}, z.record(z.string(), schema))
const time = z
  .string()
  .transform(Date.parse)
  .pipe(z.number({ error: 'give a date and time' }))
const commit = z.string().regex(/^[0-9a-f]{7,64}$/, 'give the hash of a commit')
const version = (name: string): z.ZodType => z.literal(`atdd-workflow/${name}/v1`).optional()

/** A list of words, or a line that is split as a shell would, with nothing expanded. */
const words = z.preprocess(
  (value) => (typeof value === 'string' ? splitWords(value, (name) => `$${name}`) : (value ?? [])),
  z.array(scalar, { error: 'give a list of words' }),
)

const Settings = z.object({
  schema: version('desk'),
  executables: map(words.refine((all) => all.length > 0, 'give a command')),
  advisor: flag(false),
})

const Models = z.object({
  schema: version('models'),
  models: list(
    z.object({ id: scalar, executable: scalar, args: words, enabled: flag(true) }),
  ).refine((all) => new Set(all.map(({ id }) => id)).size === all.length, 'two have the same id'),
})

const ProjectFile = z.object({
  repository: scalar,
  worktree_root: text,
  gates: list(scalar),
  final_review: flag(false),
  roles: map(
    z.object({
      address: scalar,
      worktree: text,
      branch: optional(z.string()),
      base: optional(z.string()),
    }),
  ),
})

const SeatFile = z.object({
  role: text,
  purpose: text,
  checkpoint: text,
  retired: flag(false),
  branch: optional(z.string()),
  worktree: optional(z.string()),
  model: optional(z.string()),
})

const TaskFile = z.object({
  title: text,
  brief: text,
  plan: text,
  reason: text,
  returned: text,
  base_commit: optional(commit),
  done_commit: optional(commit),
  coordinator: optional(Party),
  assignee: optional(Party),
  state: optional(TaskState),
  blocked_from: optional(TaskState),
  depends_on: list(TaskRef),
  done_when: list(
    z.preprocess(
      (value) => (typeof value === 'string' ? { criterion: value } : value),
      z.object({ criterion: scalar, proof: text }),
    ),
  ),
})

const AttemptFile = z.object({
  at: time,
  commit,
  criteria_digest: z.string(),
  reasons: text,
  seat: optional(Address),
  reviewer: optional(z.string()),
  surface: optional(Surface),
  outcome: Attempt.shape.outcome,
  gates: list(
    z.object({ command: scalar, exit: optional(z.coerce.number<string>()), output: text }),
  ),
  findings: list(z.object({ criterion: text, expected: text, observed: text, evidence: text })),
})

const PostFile = z.object({
  thread: Slug,
  at: time,
  from: Party,
  participants: list(Party),
  subject: text,
  body: text,
  task: optional(TaskRef),
  answers: optional(z.string()),
  sent_as: optional(z.string()),
  wants_result: flag(false),
})

type Reader = (data: unknown, ...names: string[]) => Content

/** A name that is wrong is the file's fault, and no key's. */
function named(schema: z.ZodType<string>, name = ''): string {
  const { error } = schema.safeParse(name)
  if (error) throw new Error(`"${name}" cannot be its name: ${error.issues[0]?.message}`)
  return name
}

const FORMATS: [path: RegExp, Reader][] = [
  [/^desk$/, (data) => ({ kind: 'settings', value: Settings.parse(data) })],
  [/^models$/, (data) => ({ kind: 'models', value: Models.parse(data).models })],
  [
    /^work\/([^/]+)\/project$/,
    (data, name) => {
      const {
        worktree_root: worktreeRoot,
        final_review: finalReview,
        ...rest
      } = ProjectFile.parse(data)
      return {
        kind: 'project',
        value: { name: named(Name, name), worktreeRoot, finalReview, ...rest },
      }
    },
  ],
  [
    /^work\/([^/]+)\/seats\/([^/]+)$/,
    (data, project, name) => {
      const address = `${named(Slug, name)}@${named(Name, project)}`
      return {
        kind: 'seat',
        value: { address, project: projectOf(address), ...SeatFile.parse(data) },
      }
    },
  ],
  [
    /^work\/([^/]+)\/tasks\/([^/]+)$/,
    (data, folder, id) => {
      const {
        depends_on,
        done_when: doneWhen,
        blocked_from: blockedFrom,
        base_commit: baseCommit,
        done_commit: doneCommit,
        returned,
        ...rest
      } = TaskFile.parse(data)
      const project = named(Name, folder)
      const value = {
        ref: `${project}/${named(Slug, id)}`,
        project,
        ...rest,
        doneWhen,
        blockedFrom,
        title: rest.title || named(Slug, id),
        state: rest.state ?? 'todo',
        // No seat signs off its own work.
        coordinator: (rest.coordinator !== rest.assignee && rest.coordinator) || OWNER,
        reason: rest.reason || returned,
        baseCommit,
        doneCommit,
        dependsOn: depends_on.map((ref) => (ref.includes('/') ? ref : `${project}/${ref}`)),
      }
      return { kind: 'task', value }
    },
  ],
  [
    /^work\/([^/]+)\/reviews\/([^/]+)\.(\d+)$/,
    (data, project, id, number) => {
      const { criteria_digest: criteriaDigest, ...rest } = AttemptFile.parse(data)
      return {
        kind: 'attempt',
        value: { task: `${project}/${id}`, number: Number(number), criteriaDigest, ...rest },
      }
    },
  ],
  [
    /^threads\/([^/]+)$/,
    (data, id = '') => {
      const { wants_result: wantsResult, sent_as: sentAs, ...rest } = PostFile.parse(data)
      return { kind: 'post', value: { id, wantsResult, sentAs, ...rest } }
    },
  ],
]

/** Null for a file that is no part of the Desk. The reader throws on data that is wrong. */
export function readerFor(file: string): ((data: unknown) => Content) | null {
  const stem = /^(.*)\.ya?ml$/.exec(file)?.[1] ?? ''
  for (const [path, read] of FORMATS) {
    const names = path.exec(stem)?.slice(1)
    if (names) return (data) => read(data, ...names)
  }
  return null
}
