import { z } from 'zod'
import type { Ask, Decision } from '#shared/approval'
import { oneLine, unifiedDiff } from '#shared/unified-diff'
import { excerpt } from '#shared/visible-text'
import { fieldLines, PLAIN_ASK, SUMMARY_LENGTH } from '../ask-wording'
import { currentText, linkTarget } from '../edit-diff'
import type { FileChange, ServerRequest } from './protocol'

const COMMAND = 'item/commandExecution/requestApproval'
const PATCH = 'item/fileChange/requestApproval'
const ELICITATION = 'mcpServer/elicitation/request'

const Command = z.looseObject({
  command: z.string().nullish(),
  cwd: z.string().nullish(),
  reason: z.string().nullish(),
})
const Patch = z.looseObject({ itemId: z.string(), reason: z.string().nullish() })
const ToolCall = z.object({
  serverName: z.string(),
  message: z.string(),
  _meta: z.object({
    codex_approval_kind: z.literal('mcp_tool_call'),
    tool_params: z.unknown().optional(),
  }),
})

/** Fields that change nothing about what runs. Every other one is shown. */
const BOOKKEEPING =
  /^((thread|turn|item|approval)Id|startedAtMs|commandActions|availableDecisions|proposed\w+)$/
const USUAL: Record<string, string> = { kind: 'command', environmentId: 'local' }

export interface Surroundings {
  cwd: string
  subagent: string | null
  /** A request to change files only names the item that holds the changes. */
  changesOf(item: string): FileChange[] | undefined
}

type Shown = Pick<Ask, 'kind' | 'tool' | 'summary' | 'content'> & Partial<Ask>

/** A request as a card. Null if no card could show all of it, which leaves it to the pane. */
export function toAsk(request: ServerRequest, around: Surroundings): Ask | null {
  const shown = describe(request, around)
  const { cwd, subagent } = around
  return shown && { ...PLAIN_ASK, cwd, subagent, ...shown }
}

function describe({ method, params }: ServerRequest, around: Surroundings): Shown | null {
  const as = <T>(name: string, schema: z.ZodType<T>): T | undefined =>
    method === name ? schema.safeParse(params).data : undefined

  const run = as(COMMAND, Command)
  if (run) {
    const { command, cwd, reason, ...rest } = run
    if (!command) return null
    return {
      ...{ kind: 'command', tool: 'exec_command', content: command, details: unusual(rest) },
      summary: excerpt(command, SUMMARY_LENGTH),
      cwd: cwd ?? around.cwd,
      note: reason ?? null,
    }
  }
  const patch = as(PATCH, Patch)
  if (patch) {
    const { itemId, reason, ...rest } = patch
    const changes = around.changesOf(itemId)
    if (!changes?.length) return null
    return {
      ...{ kind: 'edit', tool: 'apply_patch', note: reason ?? null },
      summary: changes.map(({ path }) => path).join(', '),
      content: changes.map(diffOf).join('\n'),
      paths: changes.flatMap(({ path, kind }) => (kind.move_path ? [path, kind.move_path] : path)),
      details: [...changes.flatMap(effectsOf), ...unusual(rest)],
    }
  }
  const call = as(ELICITATION, ToolCall)
  if (!call) return null
  const tool = /tool "(.+)"/.exec(call.message)?.[1]
  return {
    kind: 'tool',
    tool: tool ? `${call.serverName}.${tool}` : call.serverName,
    summary: excerpt(call.message, SUMMARY_LENGTH),
    content: JSON.stringify(call._meta.tool_params ?? {}, null, 2),
  }
}

function unusual(fields: Record<string, unknown>): string[] {
  const worthShowing = Object.entries(fields).filter(
    ([name, value]) => value !== null && !BOOKKEEPING.test(name) && USUAL[name] !== value,
  )
  return fieldLines(Object.fromEntries(worthShowing))
}

function diffOf({ path, kind, diff }: FileChange): string {
  // Codex also calls it an addition when a file of that name is there.
  if (kind.type === 'add') return unifiedDiff(path, currentText(path) ?? '', diff)
  if (kind.type === 'delete') return unifiedDiff(path, diff, '')
  return `--- ${oneLine(path)}\n+++ ${oneLine(kind.move_path ?? path)}\n${diff.replace(/\n$/, '')}`
}

function effectsOf({ path, kind }: FileChange): string[] {
  if (kind.type === 'delete') return [`deletes ${path}`]
  if (kind.move_path) return [`moves ${path} to ${kind.move_path}`, ...linkTarget(kind.move_path)]
  const unread = kind.type === 'add' && currentText(path) === null
  return [...linkTarget(path), ...(unread ? [`replaces ${path}, which cannot be shown`] : [])]
}

/** The answer to a request that has a card. It covers that one request, and never the session. */
export function toResult({ method }: ServerRequest, { verdict }: Decision): object {
  if (method !== ELICITATION) return { decision: verdict === 'allow' ? 'accept' : 'decline' }
  return verdict === 'allow' ? { action: 'accept', content: {} } : { action: 'decline' }
}
