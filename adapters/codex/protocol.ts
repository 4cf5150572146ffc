import { z } from 'zod'

// What Muster reads of the app-server's messages. Fields that it does not name are ignored.

export const RequestId = z.union([z.number(), z.string()])
export type RequestId = z.infer<typeof RequestId>

export const ThreadStatus = z.object({ type: z.string() })
export type ThreadStatus = z.infer<typeof ThreadStatus>

export const Thread = z.object({
  id: z.string(),
  status: ThreadStatus,
  /** The start of its first prompt. */
  preview: z.string(),
  /** True of chores such as finding a title. */
  ephemeral: z.boolean(),
  name: z.string().nullish(),
  path: z.string().nullish(),
  parentThreadId: z.string().nullish(),
  agentNickname: z.string().nullish(),
})
export type Thread = z.infer<typeof Thread>

/** The answers to `thread/read` and to `thread/loaded/list`. */
export const ReadThread = z.object({ thread: Thread })
export const LoadedThreads = z.object({ data: z.array(z.string()) })

export const FileChange = z.object({
  path: z.string(),
  kind: z.object({ type: z.enum(['add', 'delete', 'update']), move_path: z.string().nullish() }),
  /** Hunks for an update, and otherwise the file's whole text. */
  diff: z.string(),
})
export type FileChange = z.infer<typeof FileChange>

const Work = { id: z.string(), status: z.string() }

/** Null for the many kinds of item that Muster has no use for. */
export const Item = z
  .discriminatedUnion('type', [
    z.object({
      type: z.literal('userMessage'),
      clientId: z.string().nullish(),
      content: z.array(z.object({ text: z.string().default('') })),
    }),
    z.object({ type: z.literal(['agentMessage', 'plan']), text: z.string() }),
    z.object({ type: z.literal('commandExecution'), ...Work, source: z.string().optional() }),
    z.object({ type: z.literal(['hookPrompt', 'contextCompaction']) }),
    z.object({ type: z.literal('fileChange'), ...Work, changes: z.array(FileChange) }),
    z.object({
      type: z.literal('mcpToolCall'),
      ...Work,
      server: z.string(),
      tool: z.string(),
      arguments: z.unknown().optional(),
      error: z.object({ message: z.string() }).nullish(),
    }),
  ])
  .nullable()
  .catch(null)
export type Item = z.infer<typeof Item>

/** What a request can be about. */
export type WorkItem = Extract<Item, { status: string }>

export const TurnError = z.object({
  message: z.string(),
  codexErrorInfo: z.unknown().optional(),
  /** The cause, where the message only counts retries. */
  additionalDetails: z.string().nullish(),
})
export type TurnError = z.infer<typeof TurnError>

/** How much of an allowance is used, and when it is renewed, in seconds. */
const Quota = z.object({ usedPercent: z.number(), resetsAt: z.number().nullish() })
export type Quota = z.infer<typeof Quota>

export const Turn = z.object({
  id: z.string(),
  status: z.string(),
  items: z.array(Item),
  error: TurnError.nullish(),
  /** In seconds. */
  completedAt: z.number().nullish(),
})
export type Turn = z.infer<typeof Turn>

/** Kept whole, since it is sent back to give another thread the same. */
export const Permissions = z.object({
  approvalPolicy: z.unknown(),
  approvalsReviewer: z.string(),
  sandboxPolicy: z.looseObject({ type: z.string() }),
})
export type Permissions = z.infer<typeof Permissions>

/** The answer to `thread/start` and to `thread/resume`. */
export const OpenedThread = Permissions.omit({ sandboxPolicy: true })
  .extend({
    thread: Thread,
    sandbox: Permissions.shape.sandboxPolicy,
    initialTurnsPage: z.object({ data: z.array(Turn) }).nullish(),
  })
  .transform(({ thread, sandbox, initialTurnsPage, ...approval }) => ({
    thread,
    permissions: { ...approval, sandboxPolicy: sandbox },
    /** Oldest first. */
    turns: initialTurnsPage?.data.toReversed() ?? [],
  }))
export type OpenedThread = z.infer<typeof OpenedThread>

/** Makes `thread/resume` give these latest turns, with items that are still in progress. */
export function latestTurns(limit: number): object {
  return {
    excludeTurns: true,
    initialTurnsPage: { limit, sortDirection: 'desc', itemsView: 'full' },
  }
}

const threadId = z.string()

export const Notification = z.discriminatedUnion('method', [
  z.object({ method: z.literal('thread/started'), params: z.object({ thread: Thread }) }),
  z.object({
    method: z.literal('thread/status/changed'),
    params: z.object({ threadId, status: ThreadStatus }),
  }),
  z.object({
    method: z.literal('thread/settings/updated'),
    params: z.object({ threadId, threadSettings: Permissions }),
  }),
  z.object({
    method: z.literal(['turn/started', 'turn/completed']),
    params: z.object({ threadId, turn: Turn }),
  }),
  z.object({
    method: z.literal(['item/started', 'item/completed']),
    params: z.object({ threadId, turnId: z.string(), item: Item }),
  }),
  z.object({
    method: z.literal('error'),
    params: z.object({ threadId, turnId: z.string(), error: TurnError, willRetry: z.boolean() }),
  }),
  z.object({
    method: z.literal('account/rateLimits/updated'),
    params: z.object({
      rateLimits: z
        .object({ primary: Quota.nullish(), secondary: Quota.nullish() })
        .transform(({ primary, secondary }) => [primary ?? [], secondary ?? []].flat()),
    }),
  }),
  z.object({
    method: z.literal('item/commandExecution/outputDelta'),
    params: z.object({ threadId, itemId: z.string() }),
  }),
  z.object({
    method: z.literal('serverRequest/resolved'),
    params: z.object({ threadId, requestId: RequestId }),
  }),
])
export type Notification = z.infer<typeof Notification>

/** One that names no thread is about the login, and is the TUI's to answer. */
export const ServerRequest = z.object({
  id: RequestId,
  method: z.string(),
  params: z.looseObject({
    threadId,
    turnId: z.string().nullish(),
    startedAtMs: z.number().optional(),
  }),
})
export type ServerRequest = z.infer<typeof ServerRequest>

export const textInput = (text: string): object[] => [{ type: 'text', text }]
