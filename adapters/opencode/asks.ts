import { resolve } from 'node:path'
import { z } from 'zod'
import type { Ask } from '#shared/approval'
import { unifiedDiff } from '#shared/unified-diff'
import { excerpt } from '#shared/visible-text'
import { PLAIN_ASK, SUMMARY_LENGTH } from '../ask-wording'
import { currentText, linkTarget } from '../edit-diff'
import type { PermissionRequest, QuestionRequest } from './api'

export interface ToolCall {
  tool: string
  input: Record<string, unknown>
}

export type Origin = Pick<Ask, 'cwd' | 'subagent'>
type Shown = Pick<Ask, 'kind' | 'summary' | 'content'> & Partial<Ask>

const Command = z.object({ command: z.string() })
const CommandInput = z.object({
  description: z.string().optional(),
  workdir: z.string().optional(),
})
const WriteInput = z.object({ content: z.string() })
const Edit = z.object({
  filepath: z.string(),
  diff: z.string(),
  /** Only a patch has these. */
  files: z
    .array(z.object({ filePath: z.string(), type: z.string(), movePath: z.string().optional() }))
    .optional(),
})

/** A permission request as a card. Whatever is not understood is shown whole, as JSON. */
export function permissionAsk(
  request: PermissionRequest,
  call: ToolCall | null,
  origin: Origin,
): Ask {
  const { permission, patterns, metadata } = request
  const command = permission === 'bash' && Command.safeParse(metadata).data
  const edit = permission === 'edit' && Edit.safeParse(metadata).data
  const shown: Shown = (command && describeCommand(command.command, call, origin.cwd)) ||
    (edit && describeEdit(edit, call, origin.cwd)) || {
      kind: 'tool',
      tool: permission,
      summary: excerpt(`${permission} ${patterns.join(' ')}`, SUMMARY_LENGTH),
      content: JSON.stringify({ patterns, ...metadata, ...(call && { call }) }, null, 2),
    }
  return { ...PLAIN_ASK, tool: call?.tool ?? permission, ...origin, ...shown }
}

function describeCommand(command: string, call: ToolCall | null, cwd: string): Shown {
  const input = CommandInput.safeParse(call?.input).data
  const folder = resolve(cwd, input?.workdir ?? '.')
  const where = input ? `runs in ${folder}` : 'OpenCode did not say in which folder it runs'
  return {
    kind: 'command',
    summary: excerpt(command, SUMMARY_LENGTH),
    content: command,
    note: input?.description ?? null,
    details: input && folder === cwd ? [] : [where],
  }
}

function describeEdit(edit: z.infer<typeof Edit>, call: ToolCall | null, cwd: string): Shown {
  const { filepath, diff, files = [{ filePath: filepath, type: 'update' }] } = edit
  const details = files.flatMap(({ filePath, type, movePath }) => [
    ...(type === 'delete' ? [`deletes ${filePath}`] : []),
    ...(movePath ? [`moves ${filePath} to ${movePath}`] : []),
    ...linkTarget(resolve(cwd, movePath ?? filePath)),
  ])
  // OpenCode's diff drops the indentation that its lines share, so ours is better where possible.
  const written = call?.tool === 'write' ? WriteInput.safeParse(call.input).data : undefined
  const before = written ? currentText(resolve(cwd, filepath)) : null
  const content =
    written && before !== null
      ? unifiedDiff(filepath, before, written.content)
      : diff.replace(/^Index: .*\n=+\n/gm, '').replace(/\n+$/, '')
  const paths = files
    .flatMap(({ filePath, movePath }) => (movePath ? [filePath, movePath] : filePath))
    .map((path) => resolve(cwd, path))
  return { kind: 'edit', summary: filepath, content, details, paths }
}

export function questionAsk(request: QuestionRequest, origin: Origin): Ask {
  const questions = request.questions.map(({ question, ...rest }) => ({ text: question, ...rest }))
  const lines = questions.flatMap(({ text, options }) => [
    text,
    ...options.map(({ label }) => `- ${label}`),
  ])
  return {
    ...PLAIN_ASK,
    kind: 'question',
    tool: 'question',
    summary: excerpt(lines[0] ?? '', SUMMARY_LENGTH),
    content: lines.join('\n'),
    questions,
    ...origin,
  }
}
