import { z } from 'zod'
import { PeerId } from './peer'

export const Question = z.object({
  text: z.string(),
  multiple: z.boolean(),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
})
export type Question = z.infer<typeof Question>

/** What an agent asks for, in words that no runtime owns. */
export const Ask = z.object({
  kind: z.enum(['command', 'edit', 'tool', 'plan', 'question']),
  /** The runtime's own name for the tool. */
  tool: z.string(),
  /** One line: the start of the command, the file's path, the question. */
  summary: z.string(),
  /** All of it, never cut: the command, a unified diff, the tool's input as JSON, the plan. */
  content: z.string(),
  /** Whatever else changes what will run, such as `run_in_background: true`. */
  details: z.array(z.string()),
  /** The agent's own account of why. Nothing checks that it is true. */
  note: z.string().nullable(),
  cwd: z.string(),
  subagent: z.string().nullable(),
  /** Empty unless the kind is `question`. */
  questions: z.array(Question),
})
export type Ask = z.infer<typeof Ask>

export const Decision = z.discriminatedUnion('verdict', [
  /** A question is allowed with one answer for each of its `questions`, in order. */
  z.object({ verdict: z.literal('allow'), answers: z.array(z.string().max(10_000)).optional() }),
  z.object({ verdict: z.literal('deny'), reason: z.string().max(10_000).optional() }),
])
export type Decision = z.infer<typeof Decision>

export const Outcome = z.discriminatedUnion('type', [
  z.object({ type: z.literal('decided'), decision: Decision, at: z.number() }),
  /** The agent stopped asking: it was answered in the pane, or the turn or the process ended. */
  z.object({ type: z.literal('withdrawn'), at: z.number() }),
])
export type Outcome = z.infer<typeof Outcome>

export const Approval = Ask.extend({
  id: z.string(),
  peer: PeerId,
  peerName: z.string(),
  askedAt: z.number(),
  /** Null while it waits. */
  outcome: Outcome.nullable(),
})
export type Approval = z.infer<typeof Approval>
