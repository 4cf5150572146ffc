import { z } from 'zod'
import { PeerId } from './peer'
import { visibleText } from './visible-text'

export const Question = z.object({
  text: z.string(),
  multiple: z.boolean(),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
})
export type Question = z.infer<typeof Question>

/** What an agent asks for, in words that no runtime owns. */
export const Ask = z.object({
  kind: z.enum(['command', 'edit', 'tool', 'plan', 'question', 'dialog']),
  /** The runtime's own name for the tool. */
  tool: z.string(),
  /** One line: the start of the command, the file's path, the question. */
  summary: z.string(),
  /** All of it, never cut: the command, a unified diff, the tool's input as JSON, the plan, the dialog. */
  content: z.string(),
  /** Whatever else changes what will run, such as `run_in_background: true`. */
  details: z.array(z.string()),
  /** The agent's own account of why. Nothing checks that it is true. */
  note: z.string().nullable(),
  cwd: z.string(),
  subagent: z.string().nullable(),
  /** Empty unless the kind is `question`. */
  questions: z.array(Question),
  /** The labels of a `dialog`, in its order. No two are alike. */
  options: z.array(z.string()),
  /** Every absolute path that an `edit` writes or a tool reads. Empty where not all are known. */
  paths: z.array(z.string()),
  /**
   * Who may answer. `usual`: rules too. `owner-only`: no rule allows it. `breaker`: likewise, but a
   * yolo peer can be set to say yes. `upsell`: Muster declines it.
   */
  handling: z.enum(['usual', 'owner-only', 'breaker', 'upsell']),
  /** When the runtime gives up by itself. */
  expiresAt: z.number().nullable(),
})
export type Ask = z.infer<typeof Ask>

export const Risk = z.enum([
  'recursive-delete',
  'force-push',
  'sudo',
  'download-to-shell',
  'outside-folder',
])
export type Risk = z.infer<typeof Risk>

export const RISK_LABELS: Record<Risk, string> = {
  'recursive-delete': 'recursive delete',
  'force-push': 'force push',
  sudo: 'runs as another user',
  'download-to-shell': 'runs a download',
  'outside-folder': 'writes outside its folder',
}

export const Decision = z.discriminatedUnion('verdict', [
  /** A question is allowed with one answer for each of its `questions`, in order. */
  z.object({ verdict: z.literal('allow'), answers: z.array(z.string().max(10_000)).optional() }),
  /** For a dialog, this is Cancel. */
  z.object({ verdict: z.literal('deny'), reason: z.string().max(10_000).optional() }),
  /** One of a dialog's `options`. A dialog cannot be merely allowed. */
  z.object({ verdict: z.literal('choose'), option: z.string().max(10_000) }),
])
export type Decision = z.infer<typeof Decision>

/** Where the owner answered, by the client's own word. `api` is any other client of the socket. */
export const Surface = z.enum(['window', 'cli', 'pane', 'api'])
export type Surface = z.infer<typeof Surface>

export const Decider = z.discriminatedUnion('type', [
  /** `always` is what an answer in the pane made the runtime itself allow from then on. */
  z.object({ type: z.literal('owner'), surface: Surface, always: z.string().optional() }),
  /** A compound command may need several. The wording outlasts an edit or a revocation. */
  z.object({
    type: z.literal('rule'),
    rules: z.array(z.object({ id: z.string(), wording: z.string() })),
  }),
  /** With the names that they had then. With no device, the router decided on its own credential. */
  z.object({ type: z.literal('router'), router: z.string(), device: z.string().nullable() }),
  z.object({ type: z.literal('timeout') }),
  z.object({ type: z.literal('breaker-setting') }),
  z.object({ type: z.literal('upsell-filter') }),
])
export type Decider = z.infer<typeof Decider>

export const Outcome = z.discriminatedUnion('type', [
  z.object({ type: z.literal('decided'), decision: Decision, by: Decider, at: z.number() }),
  /** The agent stopped asking with no sign of an answer, as when its turn or its process ends. */
  z.object({ type: z.literal('withdrawn'), at: z.number() }),
  z.object({ type: z.literal('expired'), at: z.number() }),
])
export type Outcome = z.infer<typeof Outcome>

export const Approval = Ask.extend({
  id: z.string(),
  peer: PeerId,
  peerName: z.string(),
  /** The peer's conversation at the time. */
  sessionId: z.string().nullable(),
  askedAt: z.number(),
  risks: z.array(Risk),
  /** What becomes of it unanswered, and when. Null if it can wait for good, or waits no more. */
  deadline: z.object({ at: z.number(), ending: z.enum(['expired', 'denied']) }).nullable(),
  /** Null while it waits. */
  outcome: Outcome.nullable(),
})
export type Approval = z.infer<typeof Approval>

const WISHES: Record<Exclude<Ask['kind'], 'tool'>, string> = {
  command: 'wants to run a command',
  edit: 'wants to change a file',
  plan: 'proposes a plan',
  question: 'has a question',
  dialog: 'asks in its terminal',
}

/** What follows the peer's name at the head of a card or a notification. */
export function wishOf(ask: Pick<Ask, 'kind' | 'tool' | 'paths'>): string {
  const { kind, tool, paths } = ask
  if (kind === 'edit' && paths.length > 1) return 'wants to change files'
  return kind === 'tool' ? `wants to use ${visibleText(tool)}` : WISHES[kind]
}
