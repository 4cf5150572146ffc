import { z } from 'zod'

export interface ToolResult {
  tool: string
  text: string
  isError: boolean
}

export type Entry =
  /** What a user submitted. */
  | { kind: 'prompt'; text: string }
  /** Text that the agent CLI adds by itself, such as reminders and project instructions. */
  | { kind: 'context'; text: string }
  | { kind: 'reply'; text: string }
  | ({ kind: 'result' } & ToolResult)

/** One request to the model, in terms that no API owns. */
export interface ModelRequest {
  /** Agent CLIs also call the model for chores of their own; only a `turn` is the conversation. */
  purpose: 'turn' | 'title' | 'suggestion' | 'summary' | 'other'
  sessionId: string | null
  model: string
  effort: string | null
  tools: string[]
  /** Their definitions as JSON, which also names the tools that are only described. */
  toolText: string
  /** All the system and developer text, in order. No directive is read from it. */
  system: string
  /** The whole conversation, oldest first. */
  history: Entry[]
  /** The prompts since the model last replied. */
  userTexts: string[]
  /** The tool results since the model last replied. */
  toolResults: ToolResult[]
}

export const ToolCall = z.object({ tool: z.string(), input: z.record(z.string(), z.unknown()) })
export type ToolCall = z.infer<typeof ToolCall>

export const Reply = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message'),
    text: z.string(),
    calls: z.array(ToolCall),
    /** Milliseconds to spread the text over, or `held`: the reply stays open until released. */
    pace: z.union([z.number().nonnegative(), z.literal('held')]),
  }),
  z.object({
    type: z.literal('error'),
    status: z.number().int().min(400).max(599),
    /** When a rate limit ends. The API says so in its own way, and the next step is taken from then on. */
    until: z.number().optional(),
  }),
])
export type Reply = z.infer<typeof Reply>
export type MessageReply = Extract<Reply, { type: 'message' }>

/** Decides what the model says in a turn. */
export type Author = (request: ModelRequest) => Reply

export function message(text: string, rest: Partial<MessageReply> = {}): MessageReply {
  return { type: 'message', text, calls: [], pace: 0, ...rest }
}

export function sinceLastReply(history: Entry[]): Pick<ModelRequest, 'userTexts' | 'toolResults'> {
  const fresh = history.slice(history.findLastIndex(({ kind }) => kind === 'reply') + 1)
  return {
    userTexts: fresh.flatMap((entry) => (entry.kind === 'prompt' ? [entry.text] : [])),
    toolResults: fresh.flatMap((entry) =>
      entry.kind === 'result'
        ? [{ tool: entry.tool, text: entry.text, isError: entry.isError }]
        : [],
    ),
  }
}

/** The newest prompt, and how many replies it has had. Scripts need no state beyond this. */
export function currentTurn(history: Entry[]): { prompt: string; step: number } {
  const start = history.findLastIndex(({ kind }) => kind === 'prompt')
  return {
    prompt: history[start]?.text ?? '',
    step: history.slice(start + 1).filter(({ kind }) => kind === 'reply').length,
  }
}
