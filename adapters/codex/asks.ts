import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { Ask, Decision } from '#shared/approval'
import { oneLine, unifiedDiff } from '#shared/unified-diff'
import { excerpt } from '#shared/visible-text'
import { fieldLines, PLAIN_ASK, SUMMARY_LENGTH } from '../ask-wording'
import { currentText, linkTarget } from '../edit-diff'
import type { FileChange, ServerRequest, WorkItem } from './protocol'
import { readForm, readQuestions } from './questions'
import type { Reading } from './request-reading'

const Command = z.looseObject({
  itemId: z.string(),
  command: z.string().nullish(),
  cwd: z.string().nullish(),
  reason: z.string().nullish(),
})
const NetworkAccess = z.object({ networkApprovalContext: z.looseObject({ host: z.string() }) })
const Patch = z.looseObject({ itemId: z.string(), reason: z.string().nullish() })
const Widening = z.object({
  reason: z.string().nullish(),
  permissions: z.record(z.string(), z.unknown()),
})
const ToolCall = z.object({
  serverName: z.string(),
  message: z.string(),
  _meta: z.object({
    codex_approval_kind: z.literal('mcp_tool_call'),
    tool_name: z.string().optional(),
    tool_params: z.unknown().optional(),
  }),
})

/** Fields that change nothing about what runs. Every other one is shown, and keeps rules away. */
const BOOKKEEPING =
  /^((thread|turn|item|approval)Id|startedAtMs|commandActions|availableDecisions|proposed\w+)$/
const USUAL: Record<string, string> = { kind: 'command', environmentId: 'local' }

export interface Surroundings {
  cwd: string
  subagent: string | null
  /** What is under way. A request to change files only names the item that holds the changes. */
  items: WorkItem[]
}

type Reader = (params: unknown, around: Surroundings) => Reading | null

const READERS = new Map<string, Reader>([
  ['item/commandExecution/requestApproval', readCommand],
  ['item/fileChange/requestApproval', readPatch],
  ['item/permissions/requestApproval', readWidening],
  ['item/tool/requestUserInput', readQuestions],
  [
    'mcpServer/elicitation/request',
    (params, around) => readToolCall(params, around) ?? readForm(params),
  ],
])

export type Card = Omit<Reading, 'shown'> & { ask: Ask }

/** Null if no card could show or answer all of it, which leaves it to the pane. */
export function toCard({ method, params }: ServerRequest, around: Surroundings): Card | null {
  const reading = READERS.get(method)?.(params, around)
  if (!reading) return null
  const { shown, ...answering } = reading
  return {
    ask: { ...PLAIN_ASK, cwd: around.cwd, subagent: around.subagent, ...shown },
    ...answering,
  }
}

function approval({ verdict }: Decision): object {
  return { decision: verdict === 'allow' ? 'accept' : 'decline' }
}

function readCommand(params: unknown, around: Surroundings): Reading | null {
  const run = Command.safeParse(params).data
  if (!run) return null
  const { command, cwd, reason, ...rest } = run
  const details = unusual(rest)
  const network = NetworkAccess.safeParse(params).data?.networkApprovalContext
  const what: Reading['shown'] | undefined = command
    ? { kind: 'command', tool: 'exec_command', summary: command, content: command }
    : network && {
        kind: 'tool',
        tool: 'network',
        summary: `connect to ${network.host}`,
        content: JSON.stringify(network, null, 2),
      }
  if (!what) return null
  const plain = details.length === 0 && Boolean(cwd)
  return {
    shown: {
      ...what,
      summary: excerpt(what.summary, SUMMARY_LENGTH),
      details,
      cwd: cwd ?? around.cwd,
      note: reason ?? null,
      handling: plain ? 'usual' : 'owner-only',
    },
    // A command that runs already can ask for more, and its end says nothing of that answer.
    item: plain && !rest.approvalId ? run.itemId : undefined,
    result: approval,
  }
}

function readPatch(params: unknown, { items }: Surroundings): Reading | null {
  const patch = Patch.safeParse(params).data
  const item = items.find(({ id }) => id === patch?.itemId)
  if (!patch || item?.type !== 'fileChange' || item.changes.length === 0) return null
  const { reason, ...rest } = patch
  const { changes } = item
  const extras = unusual(rest)
  return {
    shown: {
      kind: 'edit',
      tool: 'apply_patch',
      note: reason ?? null,
      summary: changes.map(({ path }) => path).join(', '),
      content: changes.map(diffOf).join('\n'),
      paths: changes.flatMap(({ path, kind }) => (kind.move_path ? [path, kind.move_path] : path)),
      details: [...changes.flatMap(effectsOf), ...extras],
      handling: extras.length > 0 ? 'owner-only' : 'usual',
    },
    item: item.id,
    result: approval,
  }
}

function readWidening(params: unknown): Reading | null {
  const asked = Widening.safeParse(params).data
  if (!asked) return null
  const wanted = Object.entries(asked.permissions).filter(([, value]) => value !== null)
  const permissions = Object.fromEntries(wanted)
  return {
    shown: {
      kind: 'tool',
      tool: 'request_permissions',
      handling: 'owner-only',
      summary: `widen its sandbox: ${Object.keys(permissions).join(', ')}`,
      content: JSON.stringify(permissions, null, 2),
      details: ['holds for every command and edit until this turn ends'],
      note: asked.reason ?? null,
    },
    result: ({ verdict }) => ({
      permissions: verdict === 'allow' ? permissions : {},
      scope: 'turn',
    }),
  }
}

function readToolCall(params: unknown, { items }: Surroundings): Reading | null {
  const call = ToolCall.safeParse(params).data
  if (!call) return null
  const { serverName, message, _meta: meta } = call
  const input = meta.tool_params ?? {}
  // The request does not name its item, so only a call that has no twin can be told apart.
  const [item, twin] = items.filter(
    (item) =>
      item.type === 'mcpToolCall' &&
      isDeepStrictEqual(
        [item.server, item.tool, item.arguments ?? {}],
        [serverName, meta.tool_name, input],
      ),
  )
  return {
    shown: {
      kind: 'tool',
      tool: meta.tool_name ? `${serverName}.${meta.tool_name}` : serverName,
      summary: excerpt(message, SUMMARY_LENGTH),
      content: JSON.stringify(input, null, 2),
      handling: meta.tool_name ? 'usual' : 'owner-only',
    },
    item: twin ? undefined : item?.id,
    result: ({ verdict }) =>
      verdict === 'allow' ? { action: 'accept', content: {} } : { action: 'decline' },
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
