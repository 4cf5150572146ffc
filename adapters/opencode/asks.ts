import { resolve } from 'node:path'
import { z } from 'zod'
import type { Ask } from '#shared/approval'
import { unifiedDiff } from '#shared/unified-diff'
import { excerpt, withoutTrailing } from '#shared/visible-text'
import { PLAIN_ASK, type Shown, SUMMARY_LENGTH } from '../ask-wording'
import { currentText, linkTarget } from '../edit-diff'
import type { PermissionRequest } from './api'
import { asWritten } from './plugin/gating'

export interface ToolCall {
  tool: string
  input: Record<string, unknown>
}

export type Origin = Pick<Ask, 'cwd' | 'subagent'>

const Command = z.object({ command: z.string(), directories: z.array(z.string()).default([]) })
const CommandInput = z.object({
  description: z.string().optional(),
  workdir: z.string().optional(),
})
const WriteInput = z.object({ content: z.string() })
const Outside = z.object({ filepath: z.string() })
const FileInput = z.object({ filePath: z.string() })
const SearchInput = z.object({ path: z.string().default('.') })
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
  return {
    ...PLAIN_ASK,
    ...origin,
    kind: 'tool',
    tool: permission,
    summary: excerpt(`${permission} ${patterns.join(' ')}`, SUMMARY_LENGTH),
    content: JSON.stringify({ patterns, ...metadata, ...(call && { call }) }, null, 2),
    ...describe(request, call, origin.cwd),
  }
}

/** For a request that rules could not judge, or that is there to stop the agent for a person. */
const FOR_THE_OWNER = { handling: 'owner-only' } as const

function describe(
  { permission, patterns, metadata }: PermissionRequest,
  call: ToolCall | null,
  cwd: string,
): Partial<Ask> {
  const command = Command.safeParse(metadata).data
  switch (permission) {
    case 'bash':
      return command ? describeCommand(command, call, cwd) : FOR_THE_OWNER
    case 'edit': {
      const edit = Edit.safeParse(metadata).data
      return edit ? { tool: call?.tool ?? 'edit', ...describeEdit(edit, call, cwd) } : FOR_THE_OWNER
    }
    case 'external_directory': {
      // After an "Allow always" for the command, this is all that is asked before it runs.
      if (command) return describeCommand(command, call, cwd)
      const path = Outside.safeParse(metadata).data?.filepath
      return path ? describeOutside(resolve(cwd, path), call) : FOR_THE_OWNER
    }
    case 'read':
    case 'lsp':
    case 'glob':
    case 'grep': {
      // An MCP resource is read under the same permission, and its input has no file.
      const file = FileInput.safeParse(call?.input).data?.filePath
      const searched = /^(glob|grep)$/.test(permission) && SearchInput.safeParse(call?.input).data
      const path = searched ? searched.path : file
      if (path === undefined) return call ? {} : FOR_THE_OWNER
      return { paths: [resolve(cwd, path)], details: linkTarget(resolve(cwd, path)) }
    }
    case 'doom_loop':
      return { ...FOR_THE_OWNER, summary: `go on repeating the same ${patterns.join(' ')} call` }
    default:
      return call ? {} : FOR_THE_OWNER
  }
}

function describeCommand(
  { command: line, directories }: z.infer<typeof Command>,
  call: ToolCall | null,
  cwd: string,
): Shown {
  const command = asWritten(line)
  const input = CommandInput.safeParse(call?.input).data
  const folder = resolve(cwd, input?.workdir ?? '.')
  const where = input ? `runs in ${folder}` : 'OpenCode did not say in which folder it runs'
  const reach = `reaches outside its folder, to ${directories.join(', ')}; the command may ask next`
  return {
    kind: 'command',
    tool: 'bash',
    summary: excerpt(command, SUMMARY_LENGTH),
    content: command,
    cwd: folder,
    note: input?.description ?? null,
    details: [
      ...(input && folder === cwd ? [] : [where]),
      ...(directories.length > 0 ? [reach] : []),
    ],
    ...(!input && FOR_THE_OWNER),
  }
}

function describeOutside(path: string, call: ToolCall | null): Partial<Ask> {
  const edits = /^(write|edit|apply_patch)$/.test(call?.tool ?? '')
  return {
    summary: excerpt(`${call?.tool ?? 'reach'} outside its folder: ${path}`, SUMMARY_LENGTH),
    paths: [path],
    details: [...linkTarget(path), ...(edits ? ['the edit itself may ask next'] : [])],
    ...(!call && FOR_THE_OWNER),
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
      : withoutTrailing(diff.replace(/^Index: .*\n=+\n/gm, ''), '\n')
  const paths = files
    .flatMap(({ filePath, movePath }) => (movePath ? [filePath, movePath] : filePath))
    .map((path) => resolve(cwd, path))
  return { kind: 'edit', summary: filepath, content, details, paths }
}
