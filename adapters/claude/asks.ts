import { resolve } from 'node:path'
import { z } from 'zod'
import type { Ask, Decision } from '#shared/approval'
import { unifiedDiff } from '#shared/unified-diff'
import { excerpt } from '#shared/visible-text'
import {
  denial,
  fieldLines,
  PLAIN_ASK,
  type Shown,
  SUMMARY_LENGTH,
  showQuestions,
} from '../ask-wording'
import { currentText, linkTarget } from '../edit-diff'
import type { ToolCall } from './spool'

const Bash = z.looseObject({ command: z.string(), description: z.string().optional() })
const Write = z.looseObject({ file_path: z.string(), content: z.string() })
const Edit = z.looseObject({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
})
const Plan = z.looseObject({ plan: z.string() })
const Questions = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      multiSelect: z.boolean().default(false),
      options: z.array(z.object({ label: z.string(), description: z.string().default('') })),
    }),
  ),
})
const Answers = z.object({ answers: z.record(z.string(), z.string().max(10_000)) })

/** The tools that touch one file, and the field that names it. */
const PATH_FIELDS = new Map([
  ['Read', 'file_path'],
  ['Write', 'file_path'],
  ['Edit', 'file_path'],
  ['NotebookEdit', 'notebook_path'],
])

/** A permission request as a card. Whatever is not understood is shown whole, as JSON. */
export function toAsk(call: ToolCall): Ask {
  const shown = describe(call) ?? {
    kind: 'tool',
    summary: excerpt(`${call.tool_name} ${JSON.stringify(call.tool_input)}`, SUMMARY_LENGTH),
    content: JSON.stringify(call.tool_input, null, 2),
  }
  const subagent = call.agent_id ? call.agent_type || 'subagent' : null
  const paths = namedPaths(call)
  return { ...PLAIN_ASK, tool: call.tool_name, cwd: call.cwd, subagent, paths, ...shown }
}

function namedPaths({ tool_name: tool, tool_input: input, cwd }: ToolCall): string[] {
  const path = input[PATH_FIELDS.get(tool) ?? '']
  // Claude expands a leading tilde, in a home that is not known here.
  return typeof path === 'string' && !path.startsWith('~') ? [resolve(cwd, path)] : []
}

function describe({ tool_name: tool, tool_input: input, cwd }: ToolCall): Shown | null {
  const as = <T>(name: string, schema: z.ZodType<T>): T | undefined =>
    tool === name ? schema.safeParse(input).data : undefined

  const bash = as('Bash', Bash)
  if (bash) {
    const { command, description, ...rest } = bash
    const summary = excerpt(command, SUMMARY_LENGTH)
    return {
      kind: 'command',
      summary,
      content: command,
      note: description ?? null,
      details: fieldLines(rest),
    }
  }
  const write = as('Write', Write)
  if (write) {
    const { file_path, content, ...rest } = write
    const path = resolve(cwd, file_path)
    const before = currentText(path)
    const unread = before === null ? ['replaces a file that is too large or cannot be read'] : []
    return edit(path, before ?? '', content, [...unread, ...fieldLines(rest)])
  }
  const change = as('Edit', Edit)
  if (change) return describeEdit(change, cwd)
  const plan = as('ExitPlanMode', Plan)
  if (plan) {
    const { plan: content, planFilePath: _, ...rest } = plan
    return {
      kind: 'plan',
      summary: excerpt(content, SUMMARY_LENGTH),
      content,
      details: fieldLines(rest),
    }
  }
  const asked = as('AskUserQuestion', Questions)
  return asked ? describeQuestions(asked) : null
}

function describeEdit(change: z.infer<typeof Edit>, cwd: string): Shown {
  const { file_path, old_string: old, new_string: replacement, ...rest } = change
  const path = resolve(cwd, file_path)
  const before = currentText(path)
  // Claude also matches loosely, across line ends and quotes. Then the two strings are all we know.
  if (old === '' || !before?.includes(old)) return edit(path, old, replacement, fieldLines(rest))
  const after = rest.replace_all
    ? before.replaceAll(old, () => replacement)
    : before.replace(old, () => replacement)
  return edit(path, before, after, fieldLines(rest))
}

function edit(path: string, before: string, after: string, details: string[]): Shown {
  const content = unifiedDiff(path, before, after)
  return {
    kind: 'edit',
    summary: path,
    content,
    details: [...linkTarget(path), ...details],
  }
}

function describeQuestions(asked: z.infer<typeof Questions>): Shown {
  const questions = asked.questions.map(({ question, multiSelect, options }) => ({
    text: question,
    multiple: multiSelect,
    options,
  }))
  return showQuestions(questions)
}

/** The decision that let this call run. A question's answers come back in its input. */
export function allowedWith({ tool_name: tool, tool_input: input }: ToolCall): Decision {
  const given = tool === 'AskUserQuestion' && Answers.safeParse(input).data
  return given ? { verdict: 'allow', answers: Object.values(given.answers) } : { verdict: 'allow' }
}

/** What the hook prints for a decision. */
export function toReply(call: ToolCall, decision: Decision): string {
  const verdict =
    decision.verdict === 'allow'
      ? { behavior: 'allow', updatedInput: updatedInput(call, decision.answers ?? []) }
      : { behavior: 'deny', message: denial(decision) }
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: verdict },
  })
}

/** Claude ignores a bare allow for a plan or a question. */
function updatedInput(call: ToolCall, answers: string[]): object | undefined {
  if (call.tool_name === 'ExitPlanMode') return {}
  const asked = call.tool_name === 'AskUserQuestion' && Questions.safeParse(call.tool_input).data
  if (!asked) return undefined
  const pairs = asked.questions.map(({ question }, index) => [question, answers[index] ?? ''])
  return { ...call.tool_input, answers: Object.fromEntries(pairs) }
}
